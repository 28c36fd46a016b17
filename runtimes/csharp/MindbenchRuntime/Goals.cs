namespace Mindbench.Internal
{
    using System.Collections.Generic;

    /// <summary>Goals: behaviors that run other behaviors, layer by layer.</summary>
    sealed class Goals
    {
        readonly State state;
        readonly Scorer scorer;
        readonly List<Scored> eligible = new List<Scored>(64);

        public Goals(State state, Scorer scorer) { this.state = state; this.scorer = scorer; }

        /// <summary>Moves each running goal on by at most one layer, or ends it. Inner goals go first.</summary>
        public void Advance(Subject agent, Lineup lineup)
        {
            for (int at = lineup.Goals.Length - 1; at >= 0; at--)
            {
                Behavior goal = lineup.Goals[at];
                Doing doing = agent.Doings[goal.Index];
                if (!doing.IsRunning || doing.LayerStarted == Names.Never) continue;
                Layer layer = goal.Layers.Length > 0 ? goal.Layers[doing.Layer] : null;
                if (layer != null && layer.Children.Length > 0 && layer.Finish != "none")
                {
                    int done = 0, lost = 0, count = layer.Children.Length;
                    foreach (int child in layer.Children)
                    {
                        if (agent.Doings[child].Outcome == Outcome.Completed) done++;
                        if (agent.Doings[child].Outcome > Outcome.Completed) lost++;
                    }
                    if (lost >= (layer.Finish == "all" ? 1 : count)) Lifecycle.Fail(state, agent, goal, doing.Target, "child_failed");
                    if (done < (layer.Finish == "all" ? count : 1)) continue;
                }
                if (doing.Layer + 1 >= goal.Layers.Length)
                {
                    Lifecycle.End(state, agent, goal, Outcome.Completed);
                    continue;
                }
                if (layer.Finish == "any") Lifecycle.StopChildren(state, agent, goal, layer);
                doing.Layer++;
                doing.LayerStarted = Names.Never;
            }
        }

        static bool AnyRuns(Subject agent, Behavior[] behaviors)
        {
            foreach (Behavior behavior in behaviors)
                if (agent.Doings[behavior.Index].IsRunning) return true;
            return false;
        }

        /// <summary>Stops children whose execution lock has closed, and starts those of each goal's present layer that can.</summary>
        public void RunChildren(Frame frame, Lineup lineup, Cycle cycle)
        {
            Subject agent = frame.Me;
            if (!state.Debug && !AnyRuns(agent, lineup.Goals) && !AnyRuns(agent, lineup.Managed)) return;
            eligible.Clear();
            foreach (Behavior child in lineup.Managed) FindEligible(frame, child, cycle);
            foreach (Behavior child in lineup.Managed)
            {
                Doing own = agent.Doings[child.Index];
                if (own.IsRunning && Best(child, own.Target) == Names.None && Scorer.IsContext(frame, child, own.Target))
                    Lifecycle.End(state, agent, child, Outcome.Interrupted);
            }
            foreach (Behavior goal in lineup.Goals)
            {
                Doing doing = agent.Doings[goal.Index];
                if (!doing.IsRunning || doing.Cycle != cycle) continue;
                bool isOpening = doing.LayerStarted == Names.Never;
                if (isOpening) doing.LayerStarted = state.Tick;
                if (goal.Layers.Length == 0) continue;
                foreach (int child in goal.Layers[doing.Layer].Children)
                {
                    if (isOpening) agent.Doings[child].Outcome = Outcome.Pending;
                    TryToStart(frame, goal, agent.Archetype.Behaviors[child], cycle);
                }
            }
        }

        void FindEligible(Frame frame, Behavior child, Cycle cycle)
        {
            Doing doing = frame.Me.Doings[child.Index];
            foreach (int target in scorer.Begin(frame, child, cycle))
            {
                if (scorer.Skips(target)) continue;
                Scored scored = scorer.Score(target, doing.IsRunning && doing.Target == target ? Scorer.Any : 0);
                scored.Bar(Bars.Threshold, scored.Score <= 0 && !scored.IsRunning);
                if (scored.IsEligible) eligible.Add(scored);
            }
        }

        /// <summary>The best eligible target, among all or only the one given.</summary>
        int Best(Behavior child, int only)
        {
            var best = new Scored { Target = Names.None, Score = Scorer.Any };
            foreach (Scored each in eligible)
                if (each.Behavior == child && (only == Names.None || each.Target == only) && each.Score > best.Score) best = each;
            return best.Target;
        }

        /// <summary>A child takes its goal's target if it can have that target at all, and otherwise its own best.</summary>
        void TryToStart(Frame frame, Behavior goal, Behavior child, Cycle cycle)
        {
            Doing doing = frame.Me.Doings[goal.Index], own = frame.Me.Doings[child.Index];
            if (own.IsRunning || own.Outcome != Outcome.Pending) return;
            int target = Best(child, Scorer.IsContext(frame, child, doing.Target) ? doing.Target : Names.None);
            if (target != Names.None) Lifecycle.Start(state, frame.Me, child, target, cycle, goal.Index);
            else if (state.Tick - doing.LayerStarted >= state.Ticks(goal.Layers[doing.Layer].Patience))
            {
                own.Outcome = Outcome.Failed;
                Lifecycle.Fail(state, frame.Me, child, doing.Target, "cannot_start");
            }
        }
    }
}
