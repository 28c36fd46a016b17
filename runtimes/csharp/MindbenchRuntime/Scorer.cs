namespace Mindbench.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    struct Scored
    {
        public Behavior Behavior;
        public int Target;
        public double Score;
        public bool IsRunning;
        public Bars Bars;
        public Context Shown;

        public bool IsEligible => Bars == Bars.None;

        public void Bar(Bars bar, bool applies)
        {
            if (applies) Bars |= bar;
            if (Shown != null) Shown.BlockedBy = Bars;
        }
    }

    /// <summary>One behavior against its targets. Unless the debug switch is on, work stops as soon as a context cannot matter.</summary>
    sealed class Scorer
    {
        public const double Any = double.NegativeInfinity;
        // Covers the difference between multiplying cheapest first and in the authored order, and the evening of places.
        const double Rounding = 1 + 1e-10;

        readonly State state;
        readonly Reading[] readings;
        readonly bool[] isSameForAll;
        readonly bool multiplies, takesMean;
        readonly List<int> onlySelf = new List<int> { 0 };
        Frame frame;
        Behavior behavior;
        Cycle cycle;

        public Scorer(State state)
        {
            this.state = state;
            readings = new Reading[state.Config.Behaviors.Select(each => each.Considerations.Length).DefaultIfEmpty().Max()];
            isSameForAll = new bool[readings.Length];
            multiplies = state.Config.Combine == "product";
            takesMean = state.Config.Combine == "geometric_mean";
        }

        public static bool IsContext(Frame frame, Behavior behavior, int target)
        {
            if (behavior.Places != null) return frame.State.Candidates.Includes(frame, behavior, target);
            return (target == frame.Me.Index ? behavior.TargetsSelf : behavior.TargetsOthers) && (!behavior.TargetsOthers || frame.Known.Contains(target));
        }

        public void TurnTo(Frame frame, Behavior behavior, Cycle cycle)
        {
            this.frame = frame;
            this.behavior = behavior;
            this.cycle = cycle;
            Array.Clear(isSameForAll, 0, behavior.Considerations.Length);
        }

        /// <summary>Turns to a behavior, and returns the targets to try. Ask Skips about each.</summary>
        public List<int> Begin(Frame frame, Behavior behavior, Cycle cycle)
        {
            TurnTo(frame, behavior, cycle);
            if (behavior.Places != null) return state.Candidates.Of(frame, behavior);
            onlySelf[0] = frame.Me.Index;
            return behavior.TargetsOthers ? frame.Known : onlySelf;
        }

        public bool Skips(int target) => target == frame.Me.Index && !behavior.TargetsSelf;

        /// <summary>Without the debug switch, a context that is sure to miss one of the two bounds is barred and not scored.</summary>
        public Scored Score(int target, double above = Any, double atLeast = Any)
        {
            Subject me = frame.Me;
            Doing doing = me.Doings[behavior.Index];
            bool isRunning = doing.IsRunning && doing.Target == target, hurries = !state.Debug;
            var scored = new Scored { Behavior = behavior, Target = target, IsRunning = isRunning };
            double moment = state.Beat ?? state.Tick;
            frame.Variables[1] = target;
            scored.Bar(Bars.Disabled, !behavior.IsEnabled);
            scored.Bar(Bars.Cooldown, !isRunning && doing.Ready > moment);
            foreach (Delay delay in me.Delays)
                scored.Bar(delay.Kind, !isRunning && delay.Behavior == behavior.Index && delay.Target == target && delay.Until > moment);
            scored.Bar(Bars.Reserved, !isRunning && state.Candidates.IsReserved(frame, behavior, target));
            double attraction = 0;
            foreach (BehaviorLock each in behavior.Locks)
            {
                if (hurries && !scored.IsEligible) return scored;
                if (each.Condition == null || each.Condition.Holds(frame)) attraction += each.Attractiveness + AttractionOfKeys(each);
                else scored.Bar(Bars.Lock, !(each.IsOnlyToStart && isRunning));
            }
            double weight = (behavior.Weight + attraction) * (isRunning ? me.Archetype.Momentum : 1);
            double ceiling = Math.Max(weight, 0) * Rounding, product = 1;
            foreach (int place in behavior.CheapestFirst)
            {
                scored.Bar(Bars.Threshold, hurries && (ceiling <= above || ceiling < atLeast));
                if (hurries && !scored.IsEligible) return scored;
                if (!isSameForAll[place]) readings[place] = Read(behavior.Considerations[place]);
                isSameForAll[place] = !behavior.Considerations[place].ReadsTarget;
                ceiling *= readings[place].Compensated;
            }
            for (int place = 0; place < behavior.Considerations.Length; place++) product *= readings[place].Compensated;
            scored.Score = weight * product;
            if (target >= PlaceTable.First)
            {
                // To 36 bits, so that places which mirror each other tie, as they do in the workbench.
                double spread = scored.Score * ((1 << 17) + 1);
                scored.Score = spread - (spread - scored.Score);
            }
            if (state.Debug)
                state.Breakdown.Add(scored.Shown = new Context
                {
                    Agent = me, Target = state.At(target), Cycle = cycle, Behavior = behavior, Score = scored.Score,
                    BlockedBy = scored.Bars, Considerations = readings.Take(behavior.Considerations.Length).ToArray(),
                });
            return scored;
        }

        double AttractionOfKeys(BehaviorLock opened)
        {
            double total = 0;
            foreach (int key in opened.Keys)
                if (frame.Me.Holds(key, state.Tick)) total += state.Config.Keys[key].Attractiveness;
            return total;
        }

        Reading Read(Consideration consideration)
        {
            double raw = consideration.Formula.Run(frame).X;
            if (double.IsNaN(raw)) raw = consideration.Fallback;
            if (double.IsNaN(raw))
            {
                frame.UsesDefaults = true;
                raw = consideration.Formula.Run(frame).X;
                frame.UsesDefaults = false;
            }
            if (double.IsNaN(raw)) raw = state.Config.Knowledge[state.Config.Contacts].Default;
            double x = consideration.High == consideration.Low ? double.NaN : (raw - consideration.Low) / (consideration.High - consideration.Low);
            x = consideration.Wraps ? x - Math.Floor(x) : !consideration.Clamps ? x : x < 0 ? 0 : x > 1 ? 1 : x;
            double response = consideration.Curve.Respond(x), share = 1.0 / behavior.Considerations.Length;
            double compensated = multiplies || share == 1 ? response
                : takesMean ? Math.Pow(response, share) : response + (1 - response) * (1 - share) * response;
            return new Reading { Raw = raw, Normalized = x, Response = response, Compensated = compensated };
        }
    }
}
