namespace Mindbench
{
    /// <summary>The starting and ending of behaviors.</summary>
    static class Lifecycle
    {
        static readonly string[] Outcomes = { "pending", "completed", "interrupted", "failed" };

        public static void Start(State state, Subject agent, Behavior behavior, int target, Cycle cycle, int parent = Names.None)
        {
            Doing doing = agent.Doings[behavior.Index];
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

        public static void End(State state, Subject agent, Behavior behavior, Outcome outcome)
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
            Rest(state, agent, behavior, doing.Target, outcome);
        }

        public static void StopChildren(State state, Subject agent, Behavior goal, Layer layer)
        {
            foreach (int child in layer.Children)
                if (agent.Doings[child].Parent == goal.Index) End(state, agent, state.Config.Behaviors[child], Outcome.Interrupted);
        }

        /// <summary>Notes that a behavior ran, and starts its cooldown.</summary>
        public static void Rest(State state, Subject agent, Behavior behavior, int target, Outcome outcome)
        {
            Doing doing = agent.Doings[behavior.Index];
            doing.LastRan = state.Tick;
            if (outcome == Outcome.Completed) doing.Failure = 0;
            if (behavior.Cooldown == 0 || (outcome != Outcome.Completed && !behavior.CoolsAfterInterruption)) return;
            int until = state.Tick + state.Ticks(behavior.Cooldown);
            if (behavior.CoolsPerTarget) agent.Delays.Add(new Delay { Behavior = behavior.Index, Target = target, Until = until, Kind = Bars.Cooldown });
            else doing.Ready = until;
        }

        public static void Fail(State state, Subject agent, Behavior behavior, int target, string reason)
        {
            int failure = state.Config.Names.Code("failure", reason);
            End(state, agent, behavior, Outcome.Failed);
            agent.Doings[behavior.Index].Failure = failure;
            // A target that was only forgotten is worth another try the moment it is seen again.
            if (reason != "target_gone")
                agent.Delays.Add(new Delay { Behavior = behavior.Index, Target = target, Until = state.Tick + state.Ticks(behavior.RetryDelay), Kind = Bars.Retry });
        }
    }
}
