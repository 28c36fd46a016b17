namespace Mindbench.Internal
{
    using System;

    /// <summary>The starting and ending of behaviors.</summary>
    static class Lifecycle
    {
        static readonly string[] Outcomes = { "pending", "completed", "interrupted", "failed" };
        /// <summary>So that the power stays finite.</summary>
        const int MostGrowths = 100;

        /// <summary>How long ago a behavior that starts now should have started.</summary>
        public static double StartingLag(State state, Subject agent, Behavior behavior, int target)
        {
            if (state.Beat != null) return Timing.Snapped(state.Tick - state.Beat.Value);
            double delayed = Names.Never;
            foreach (Delay delay in agent.Delays)
                if (delay.Behavior == behavior.Index && delay.Target == target) delayed = Math.Max(delayed, delay.Until);
            if (state.Tick - delayed < 1) return Timing.Snapped(state.Tick - delayed);
            Doing doing = agent.Doings[behavior.Index];
            bool repeats = doing.LastRan == state.Tick - 1 && doing.Outcome == Outcome.Completed && doing.Target == target;
            double lag = state.Tick - doing.Ready;
            return Timing.Snapped(repeats ? Timing.Capped(lag) : Timing.Fraction(lag));
        }

        /// <summary>When a behavior whose end the game reports was really over.</summary>
        public static double ReportedMoment(State state, Subject agent, Behavior behavior, string failure, double? spare)
        {
            int tickEnd = state.Tick + (state.HasDecided ? 1 : 0);
            if (spare != null) return tickEnd - Timing.Capped(Timing.Snapped(spare.Value / state.TickLength));
            Doing doing = agent.Doings[behavior.Index];
            bool isTimed = failure == null ? behavior.HasTimedStep : failure == "timed_out";
            bool isInstant = !doing.IsRunning || (doing.Started == tickEnd - 1 && !isTimed);
            return tickEnd - Timing.Capped(doing.Lag + (isInstant ? 1 : 0));
        }

        /// <summary>When a behavior that the runtime itself ends was over.</summary>
        static double DecidedMoment(State state, Subject agent, Behavior behavior, Outcome outcome) =>
            outcome != Outcome.Interrupted && behavior.Mode == "goal" ? state.Tick - Timing.Fraction(agent.Doings[behavior.Index].Lag) : state.Tick;

        public static void Start(State state, Subject agent, Behavior behavior, int target, Cycle cycle, int parent = Names.None)
        {
            Doing doing = agent.Doings[behavior.Index];
            doing.Lag = StartingLag(state, agent, behavior, target);
            doing.IsRunning = true;
            doing.Outcome = Outcome.Pending;
            doing.Started = state.Tick;
            doing.Layer = 0;
            doing.LayerStarted = Names.Never;
            doing.Target = target;
            doing.Cycle = cycle;
            doing.Parent = parent;
            if (parent == Names.None) agent.Solos[(int)cycle] = behavior.Index;
            state.Note(EventKind.Started, agent, behavior.Id, target, Names.Cycles[(int)cycle]);
        }

        public static void End(State state, Subject agent, Behavior behavior, Outcome outcome, double? moment = null)
        {
            Doing doing = agent.Doings[behavior.Index];
            if (!doing.IsRunning) return;
            doing.IsRunning = false;
            doing.Outcome = outcome;
            foreach (Layer layer in behavior.Layers) StopChildren(state, agent, behavior, layer);
            // What the game itself has ended is no news to it.
            if (!state.HasDecided) state.Note(EventKind.Stopped, agent, behavior.Id, doing.Target, Outcomes[(int)outcome]);
            if (doing.Parent == Names.None) agent.Solos[(int)doing.Cycle] = Names.None;
            agent.IsAwake |= doing.Cycle == Cycle.Update;
            if (outcome == Outcome.Completed) TakeFailures(agent, behavior, doing.Target);
            Rest(state, agent, behavior, doing.Target, outcome, moment ?? DecidedMoment(state, agent, behavior, outcome));
        }

        public static void StopChildren(State state, Subject agent, Behavior goal, Layer layer)
        {
            foreach (int child in layer.Children)
                if (agent.Doings[child].Parent == goal.Index) End(state, agent, state.Config.Behaviors[child], Outcome.Interrupted);
        }

        /// <summary>Notes that a behavior ran until a moment, and starts its cooldown.</summary>
        public static void Rest(State state, Subject agent, Behavior behavior, int target, Outcome outcome, double moment)
        {
            Doing doing = agent.Doings[behavior.Index];
            doing.LastRan = state.Tick;
            doing.Ready = state.After(moment, 0);
            if (outcome == Outcome.Completed) doing.Failure = 0;
            double cooldown = agent.Archetype?.Behaviors[behavior.Index].Cooldown ?? behavior.Cooldown;
            if (cooldown == 0 || (outcome != Outcome.Completed && !behavior.CoolsAfterInterruption)) return;
            double until = state.After(moment, cooldown);
            if (behavior.CoolsPerTarget) agent.Delays.Add(new Delay { Behavior = behavior.Index, Target = target, Until = until, KeptUntil = until, Kind = Bars.Cooldown });
            else doing.Ready = until;
        }

        public static void Fail(State state, Subject agent, Behavior behavior, int target, string reason, double? moment = null)
        {
            int failure = state.Config.Names.Code("failure", reason);
            double ended = moment ?? DecidedMoment(state, agent, behavior, Outcome.Failed);
            End(state, agent, behavior, Outcome.Failed, ended);
            agent.Doings[behavior.Index].Failure = failure;
            // A target that was only forgotten is worth another try the moment it is seen again.
            if (reason != "target_gone") DelayRetry(state, agent, behavior, target, ended);
        }

        static void DelayRetry(State state, Subject agent, Behavior behavior, int target, double moment)
        {
            int earlier = TakeFailures(agent, behavior, target);
            double grown = behavior.RetryDelay * Math.Pow(behavior.RetryGrowth, Math.Min(earlier, MostGrowths));
            double until = state.After(moment, Math.Min(grown, Math.Max(behavior.RetryLimit, behavior.RetryDelay)));
            var delay = new Delay { Behavior = behavior.Index, Target = target, Until = until, KeptUntil = until, Kind = Bars.Retry };
            if (behavior.RetryGrowth > 1)
            {
                delay.Failures = earlier + 1;
                delay.KeptUntil += state.Length(behavior.RetryLimit);
            }
            agent.Delays.Add(delay);
        }

        /// <summary>The failures in a row that retry delays have counted on a target, which are then no longer counted.</summary>
        static int TakeFailures(Subject agent, Behavior behavior, int target)
        {
            int failures = 0;
            for (int at = 0; at < agent.Delays.Count; at++)
            {
                Delay delay = agent.Delays[at];
                if (delay.Behavior != behavior.Index || delay.Target != target) continue;
                failures = Math.Max(failures, delay.Failures);
                delay.Failures = 0;
                delay.KeptUntil = delay.Until;
                agent.Delays[at] = delay;
            }
            return failures;
        }

        /// <summary>One that ended since the last tick is still needed for its lag, and a count while the next try goes on.</summary>
        public static void DropOldDelays(State state, Subject agent)
        {
            for (int at = agent.Delays.Count - 1; at >= 0; at--)
            {
                Delay delay = agent.Delays[at];
                bool isRetrying = delay.Failures > 0 && agent.Doings[delay.Behavior].IsRunning;
                if (delay.KeptUntil <= state.Tick - 1 && !isRetrying) agent.Delays.RemoveAt(at);
            }
        }
    }
}
