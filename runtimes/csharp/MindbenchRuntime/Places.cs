using System;
using System.Collections.Generic;
using System.Globalization;

namespace Mindbench
{
    /// <summary>Where the places lie that a behavior is aimed at.</summary>
    public sealed class Places
    {
        /// <summary>So that rounding never decides about a point that is just on an edge.</summary>
        internal const double Slack = 1e-6;
        const int MostPlaces = 10000;

        /// <summary>In metres. Reserve is 0 if the behavior reserves nothing.</summary>
        public readonly double Radius, Inner, Spacing, Reserve;
        /// <summary>0 for a grid.</summary>
        public readonly int Rings;
        internal readonly Formula Around;

        internal Places(Part part, Names names)
        {
            Around = new Formula(part["around"], names);
            Radius = part["radius"].Number;
            Inner = part["inner"].Number;
            Spacing = part["spacing"].Number;
            Rings = part["pattern"].OneOf("grid", "rings") == "rings" ? (int)part["rings"].Number : 0;
            Reserve = part["reserve"].IsNull ? 0 : part["reserve"].Number;
            if (Inner < 0 || Inner > Radius || Radius > 1000 || Spacing < 0.1 || Rings < 0 || Rings > 50)
                throw part.Fault("has a radius, a spacing or a number of rings that is out of range");
            double count = Rings > 0 ? Radius / Spacing * Rings : (Radius * Radius - Inner * Inner) / (Spacing * Spacing);
            if (count > MostPlaces) throw part.Fault("has too many places");
        }

        double Origin => Math.Min(Spacing, 1) / 2;
        double StepTo(double coordinate, double pitch) => Math.Floor((coordinate - Origin) / pitch + 0.5 + Slack);

        /// <summary>Adds points of the grid that is fixed in the world, whatever the terrain.</summary>
        internal void LayOut(Value centre, List<Value> found)
        {
            if (Rings > 0) OnRings(centre, found);
            else OnGrid(centre, found);
        }

        void OnGrid(Value centre, List<Value> found)
        {
            for (double row = StepTo(centre.Y - Radius, Spacing); row <= StepTo(centre.Y + Radius, Spacing); row++)
            {
                double y = row * Spacing + Origin;
                double half = Math.Sqrt(Math.Max((Radius + Slack) * (Radius + Slack) - (y - centre.Y) * (y - centre.Y), 0));
                double column = StepTo(centre.X - half, Spacing);
                while (column <= StepTo(centre.X + half, Spacing))
                {
                    var point = new Value(column * Spacing + Origin, y);
                    double distance = point.DistanceTo(centre);
                    if (distance >= Inner - Slack && distance <= Radius + Slack) found.Add(point);
                    column += Math.Max(1, Math.Floor((Inner - distance) / Spacing));
                }
            }
        }

        /// <summary>Each point is moved to the nearest of the world's grid, which for rings is at most a metre wide.</summary>
        void OnRings(Value centre, List<Value> found)
        {
            double pitch = Math.Min(Spacing, 1);
            for (int ring = 1; ring <= Rings; ring++)
            {
                double reach = Inner + (Radius - Inner) * ring / Rings;
                double count = Math.Max(1, Math.Ceiling(2 * Math.PI * reach / Spacing));
                for (int step = 0; step < count; step++)
                {
                    double angle = 2 * Math.PI * step / count;
                    double column = StepTo(centre.X + reach * Math.Cos(angle), pitch);
                    double row = StepTo(centre.Y + reach * Math.Sin(angle), pitch);
                    found.Add(new Value(column * pitch + Origin, row * pitch + Origin));
                }
            }
        }
    }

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
