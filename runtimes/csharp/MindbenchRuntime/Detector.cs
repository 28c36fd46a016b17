namespace Mindbench.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    sealed class Detector
    {
        public readonly string Id, Kind, Lost;
        public readonly int Index;
        public readonly double Cooldown, Window;
        public readonly Formula[] Measures;
        public readonly Formula Among;
        public readonly double[] Limits;

        public Detector(Part part, int index, Names names)
        {
            Id = part["id"].Text;
            Index = index;
            Cooldown = part["cooldown"].Number;
            Kind = part["kind"].OneOf("sudden_loss", "count_lost", "attrition", "condition");
            Part[] gauges = Kind == "sudden_loss" ? part["measures"].Items : new[] { part };
            Measures = gauges.Select(each => new Formula(each[Kind == "condition" ? Kind : "measure"], names)).ToArray();
            if (Kind == "attrition") Among = Formula.Optional(part["among"], names);
            if (Kind == "count_lost") Lost = part["lost"].OneOf("fraction", "number", "last");
            Window = Kind == "sudden_loss" || Kind == "attrition" ? part["window"].NumberOrNaN : double.NaN;
            string limit = Kind == "attrition" ? "limit" : Kind == "condition" ? "duration" : Lost == "number" ? "number" : "fraction";
            Limits = gauges.Select(each => each[limit].Number).ToArray();
        }
    }

    /// <summary>One detector's watch over one owner.</summary>
    sealed class Watch
    {
        /// <summary>A value with its tick, or with its entity.</summary>
        struct Mark { public int At; public double Value; public bool IsMember; }

        const double Slack = 1e-9;
        public readonly double[] Values, Peaks;
        public int ReadAt = Names.Never;
        readonly Detector detector;
        readonly List<Mark>[] marks;
        readonly List<Mark> counted = new List<Mark>(64);

        public Watch(Detector detector)
        {
            this.detector = detector;
            Values = new double[detector.Measures.Length];
            Peaks = new double[Values.Length];
            marks = Array.ConvertAll(Values, each => new List<Mark>(64));
        }

        public void Forget()
        {
            counted.Clear();
            foreach (List<Mark> each in marks) each.Clear();
        }

        public void Read(Frame frame)
        {
            State state = frame.State;
            if (ReadAt == state.Tick) return;
            ReadAt = state.Tick;
            for (int gauge = 0; gauge < marks.Length; gauge++)
            {
                List<Mark> kept = marks[gauge];
                while (kept.Count > 0 && state.Tick - kept[0].At > state.Ticks(detector.Window)) kept.RemoveAt(0);
                if (detector.Kind == "condition") Values[gauge] = SecondsHeld(frame, kept);
                else if (detector.Kind == "attrition") Values[gauge] = Losses(frame, kept);
                else Peaks[gauge] = Peak(Values[gauge] = detector.Measures[gauge].Run(frame).X, kept, state.Tick);
            }
        }

        /// <summary>Only values that may yet be the peak are kept: those that nothing later has matched.</summary>
        double Peak(double value, List<Mark> kept, int tick)
        {
            double peak = kept.Count > 0 && !(value > kept[0].Value) ? kept[0].Value : value;
            while (kept.Count > 0 && kept[kept.Count - 1].Value <= value) kept.RemoveAt(kept.Count - 1);
            if (double.IsNaN(detector.Window) ? value >= peak : !double.IsNaN(value)) kept.Add(new Mark { At = tick, Value = value });
            return peak;
        }

        double SecondsHeld(Frame frame, List<Mark> since)
        {
            if (!detector.Measures[0].Holds(frame)) since.Clear();
            else if (since.Count == 0) since.Add(new Mark { At = frame.State.Tick });
            return since.Count > 0 ? frame.State.Since(since[0].At) : double.NaN;
        }

        /// <summary>Each entity is followed by itself, so that a loss counts even if it is replaced on the same tick.</summary>
        double Losses(Frame frame, List<Mark> losses)
        {
            double fresh = 0, total = 0;
            foreach (Mark before in counted)
            {
                frame.Variables[1] = before.At;
                bool hasLeft = before.IsMember && !IsMember(frame, before.At);
                bool isLost = hasLeft || frame.Read(Field.Gone, before.At).X == 1 || (detector.Among != null && detector.Among.Run(frame).X == 0);
                double fall = before.Value - (isLost ? 0 : detector.Measures[0].Run(frame).X);
                if (fall > 0) fresh += fall;
            }
            counted.Clear();
            if (detector.Among == null) Count(frame, frame.Me.Index);
            else foreach (int subject in frame.Known) Count(frame, subject);
            if (fresh > 0) losses.Add(new Mark { At = frame.State.Tick, Value = fresh });
            foreach (Mark loss in losses) total += loss.Value;
            return total;
        }

        void Count(Frame frame, int subject)
        {
            frame.Variables[1] = subject;
            Value worth = detector.Among == null || detector.Among.Holds(frame) ? detector.Measures[0].Run(frame) : Value.Unknown;
            if (worth.IsKnown) counted.Add(new Mark { At = subject, Value = worth.X, IsMember = IsMember(frame, subject) });
        }

        static bool IsMember(Frame frame, int subject) => frame.State.Subjects[subject].Faction == frame.Me.Index;

        public bool Fires()
        {
            for (int gauge = 0; gauge < Values.Length; gauge++)
                if (!IsTripped(Values[gauge], Peaks[gauge], detector.Limits[gauge])) return false;
            return Values.Length > 0;
        }

        bool IsTripped(double value, double peak, double limit)
        {
            if (detector.Kind == "sudden_loss") return peak > 0 && value < peak * limit - Slack;
            if (detector.Kind == "attrition") return value > limit + Slack;
            if (detector.Kind == "condition") return value >= limit - Slack;
            double lost = detector.Lost == "fraction" ? peak * limit : detector.Lost == "number" ? limit : peak;
            return peak > 0 && value < peak && value <= peak - lost + Slack;
        }
    }
}
