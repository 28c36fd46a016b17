namespace Mindbench.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;

    /// <summary>
    /// The places that have been targets. A place's code holds its coordinates in whole centimetres, and is its salt. As
    /// a target it is First plus its row here.
    /// </summary>
    sealed class PlaceTable
    {
        public const int First = 1 << 30;
        public const long NoCode = -1;
        const long FirstCode = 1L << 52, Side = 1L << 26;
        const int Roomy = 1 << 16;

        readonly State state;
        readonly Dictionary<long, int> targets = new Dictionary<long, int>();
        readonly List<long> codes = new List<long>();
        readonly List<Subject> subjects = new List<Subject>();
        readonly Stack<int> vacant = new Stack<int>();
        int tidiesAt = Roomy;

        public PlaceTable(State state) { this.state = state; }

        /// <summary>NoCode for a point that is unknown, or is over 335 km out.</summary>
        public static long CodeAt(Value point)
        {
            double x = Math.Floor(point.X * 100 + 0.5) + Side / 2;
            double y = Math.Floor(point.Y * 100 + 0.5) + Side / 2;
            return x >= 0 && x < Side && y >= 0 && y < Side ? FirstCode + (long)y * Side + (long)x : NoCode;
        }

        public static Value PointAt(long code) => new Value((code % Side - Side / 2) / 100.0, ((code - FirstCode) / Side - Side / 2) / 100.0);
        public long CodeOf(int target) => codes[target - First];
        public Value PointOf(int target) => PointAt(CodeOf(target));

        public int TargetFor(long code)
        {
            if (targets.TryGetValue(code, out int target)) return target;
            if (vacant.Count == 0)
            {
                vacant.Push(First + codes.Count);
                codes.Add(NoCode);
                subjects.Add(null);
            }
            target = vacant.Pop();
            codes[target - First] = code;
            targets[code] = target;
            return target;
        }

        /// <summary>It is made when the game is first told of the place.</summary>
        public Subject SubjectOf(int target)
        {
            if (subjects[target - First] != null) return subjects[target - First];
            Value point = PointOf(target);
            string id = string.Format(CultureInfo.InvariantCulture, "@{0:0.##},{1:0.##}", point.X, point.Y);
            return subjects[target - First] = new Subject(id, First, state) { Place = point };
        }

        /// <summary>Once there are many, drops those that no agent has in mind. A Subject that the game kept stays good.</summary>
        public void Tidy()
        {
            if (targets.Count < tidiesAt) return;
            var inUse = new HashSet<int>();
            foreach (Subject subject in state.Subjects)
            {
                foreach (Doing doing in subject.Doings) inUse.Add(doing.Target);
                foreach (Delay delay in subject.Delays) inUse.Add(delay.Target);
            }
            for (int row = 0; row < codes.Count; row++)
            {
                if (codes[row] == NoCode || inUse.Contains(First + row)) continue;
                targets.Remove(codes[row]);
                codes[row] = NoCode;
                subjects[row] = null;
                vacant.Push(First + row);
            }
            tidiesAt = targets.Count + Roomy;
        }
    }
}
