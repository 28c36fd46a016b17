namespace Mindbench.Internal
{
    using System;
    using System.Collections.Generic;

    /// <summary>One agent's decisions: for each cycle that is due, tandem waves and then one solo winner.</summary>
    sealed class Decider
    {
        static readonly byte[][] Draws = { Chance.Bytes("draw 0"), Chance.Bytes("draw 1") };
        readonly State state;
        readonly Scorer scorer;
        readonly Goals goals;
        readonly List<Scored> wave = new List<Scored>(16), running = new List<Scored>(4), eligible = new List<Scored>(64);
        readonly List<Effect> keyEffects = new List<Effect>(16);
        readonly bool[] hasFired, heldBefore;

        public Decider(State state)
        {
            this.state = state;
            scorer = new Scorer(state);
            goals = new Goals(state, scorer);
            hasFired = new bool[state.Config.Behaviors.Length];
            heldBefore = new bool[state.Config.Keys.Length];
        }

        int PlaceOf(int phase) => phase >= 0 && state.Config.Phases[phase].ChangesSets ? phase + 1 : 0;

        public void Decide(Subject agent)
        {
            Lineup[] lineups = agent.HasResigned ? state.Config.Idle : agent.Archetype.Lineups[PlaceOf(agent.Own.Phase), PlaceOf(agent.Shared.Phase)];
            Lifecycle.DropOldDelays(state, agent);
            if (agent.HasChangedSides) DropFormerOrders(agent);
            double thinkTicks = Math.Max(1, state.Length(agent.Archetype.ThinkInterval));
            using (Frame frame = Frame.Of(state, agent, agent.Index))
            {
                Run(frame, lineups[(int)Cycle.Fixed], Cycle.Fixed, thinkTicks);
                Run(frame, lineups[(int)Cycle.Update], Cycle.Update, thinkTicks);
            }
        }

        void DropFormerOrders(Subject agent)
        {
            agent.HasChangedSides = false;
            for (int cycle = (int)Cycle.Fixed; cycle >= (int)Cycle.Update; cycle--)
                if (agent.Solos[cycle] != Names.None) Lifecycle.End(state, agent, state.Config.Behaviors[agent.Solos[cycle]], Outcome.Interrupted);
        }

        void Run(Frame frame, Lineup lineup, Cycle cycle, double thinkTicks)
        {
            Subject agent = frame.Me;
            double beat = Timing.LatestBeat(state.Tick, thinkTicks);
            bool isDue = cycle == Cycle.Fixed || beat > state.Tick - 1;
            // Before targets are checked, so that a goal whose last child destroyed the target still completes.
            if (isDue || agent.IsAwake) goals.Advance(agent, lineup);
            foreach (Behavior behavior in state.Config.Behaviors)
            {
                Doing doing = agent.Doings[behavior.Index];
                if (doing.IsRunning && doing.Cycle == cycle && doing.Target < PlaceTable.First && frame.Read(Field.Gone, doing.Target).X != 0)
                    Lifecycle.Fail(state, agent, behavior, doing.Target, "target_gone");
            }
            if (!isDue && !agent.IsAwake) return;
            state.Beat = cycle == Cycle.Update && thinkTicks > 1 && !agent.IsAwake ? beat : (double?)null;
            for (int key = 0, bit = 1 << (int)cycle; key < agent.Keys.Length; key++)
            {
                heldBefore[key] = agent.Holds(key, state.Tick);
                if ((agent.Keys[key].ThroughRun & bit) != 0) agent.Keys[key].Until = Math.Max(agent.Keys[key].Until, state.Tick + 1);
                agent.Keys[key].ThroughRun &= ~bit;
                agent.Keys[key].UntilRun &= ~bit;
            }
            RunTandems(frame, lineup, cycle);
            // Otherwise a new key could be gone before the update cycle next ran.
            if (cycle == Cycle.Fixed && !state.FirstRules)
                for (int key = 0; key < agent.Keys.Length; key++) agent.IsAwake |= !heldBefore[key] && agent.Holds(key, state.Tick);
            Scored choice = Select(frame, lineup, cycle);
            Commit(agent, cycle == Cycle.Update ? UnlessStalled(frame, choice) : choice, cycle);
            goals.RunChildren(frame, lineup, cycle);
            if (cycle == Cycle.Update) agent.IsAwake = false;
        }

        void RunTandems(Frame frame, Lineup lineup, Cycle cycle)
        {
            int waves = 0;
            foreach (Behavior tandem in lineup.Tandems) hasFired[tandem.Index] = false;
            for (int stage = 0; stage < lineup.Stages.Length; stage++)
                while (HasStage(lineup, stage))
                {
                    wave.Clear();
                    for (int at = 0; at < lineup.Tandems.Length; at++)
                        if (lineup.Stages[at] <= stage && !hasFired[lineup.Tandems[at].Index])
                            JoinWave(frame, lineup.Tandems[at], cycle, waves >= state.Config.RecheckLimit);
                    if (wave.Count == 0) break;
                    waves++;
                    Fire(frame.Me, cycle);
                }
        }

        static bool HasStage(Lineup lineup, int stage)
        {
            foreach (int each in lineup.Stages)
                if (each == stage) return true;
            return false;
        }

        void JoinWave(Frame frame, Behavior tandem, Cycle cycle, bool isLate)
        {
            var best = new Scored();
            foreach (int target in scorer.Begin(frame, tandem, cycle))
            {
                if (scorer.Skips(target)) continue;
                Scored scored = scorer.Score(target, best.Score);
                scored.Bar(Bars.Threshold, scored.Score <= 0);
                scored.Bar(Bars.Limit, isLate);
                if (scored.IsEligible && scored.Score > best.Score) best = scored;
            }
            if (best.Behavior != null) wave.Add(best);
        }

        void Fire(Subject agent, Cycle cycle)
        {
            keyEffects.Clear();
            foreach (Scored firing in wave)
            {
                hasFired[firing.Behavior.Index] = true;
                foreach (EffectPlan plan in firing.Behavior.Effects)
                    if (plan.IsSettledInWave) Effects.Evaluate(state, plan, agent, firing.Target, keyEffects);
                state.Note(EventKind.Fired, agent, firing.Behavior.Id, firing.Target, Names.Cycles[(int)cycle]);
            }
            foreach (Scored firing in wave)
            {
                double lag = Lifecycle.StartingLag(state, agent, firing.Behavior, firing.Target);
                agent.Doings[firing.Behavior.Index].Lag = lag;
                Lifecycle.Rest(state, agent, firing.Behavior, firing.Target, Outcome.Completed, state.Tick - lag);
            }
            // Taking first, so that the result is the same in any list order.
            foreach (Effect effect in keyEffects)
                if (effect.Recipient != agent) state.KeysForOthers.Add(effect);
                else if (effect.Kind == "take_key") agent.Keys[effect.Plan.Key] = HeldKey.None;
            foreach (Effect effect in keyEffects)
                if (effect.Recipient == agent && effect.Kind == "give_key") state.GiveKey(agent, effect.Plan.Key, state.Tick, cycle, false);
        }

        /// <summary>Scores what is running, and tells whether any of it goes on whatever it scores.</summary>
        bool ScoreRunning(Frame frame, Lineup lineup, Cycle cycle)
        {
            bool isSteadfast = false, isBusy = false;
            foreach (Behavior child in lineup.Managed) isSteadfast |= !child.IsInterruptible && frame.Me.Doings[child.Index].IsRunning;
            running.Clear();
            foreach (Behavior behavior in lineup.Solos)
            {
                Doing doing = frame.Me.Doings[behavior.Index];
                if (!doing.IsRunning || !Scorer.IsContext(frame, behavior, doing.Target)) continue;
                scorer.TurnTo(frame, behavior, cycle);
                Scored scored = scorer.Score(doing.Target);
                bool isCommitted = scored.IsEligible && (!behavior.IsInterruptible || (behavior.Layers.Length > 0 && isSteadfast));
                scored.Bar(Bars.Threshold, !isCommitted && scored.Score <= frame.Me.Archetype.Threshold);
                isBusy |= isCommitted;
                running.Add(scored);
            }
            return isBusy;
        }

        /// <summary>The solos come highest rank first. The result has no behavior if nothing is eligible.</summary>
        Scored Select(Frame frame, Lineup lineup, Cycle cycle)
        {
            Archetype archetype = frame.Me.Archetype;
            bool isBusy = ScoreRunning(frame, lineup, cycle);
            double best = Scorer.Any, floor = Scorer.Any;
            int nextRunning = 0;
            eligible.Clear();
            foreach (Behavior behavior in lineup.Solos)
            {
                bool isOutranked = eligible.Count > 0 && eligible[0].Behavior.Rank > behavior.Rank;
                if (isOutranked && !state.Debug) break;
                foreach (int target in scorer.Begin(frame, behavior, cycle))
                {
                    bool isRunning = nextRunning < running.Count && running[nextRunning].Behavior == behavior && running[nextRunning].Target == target;
                    if (scorer.Skips(target) || (isBusy && !isRunning && !state.Debug)) continue;
                    Scored scored = isRunning ? running[nextRunning++] : scorer.Score(target, archetype.Threshold, floor);
                    scored.Bar(Bars.Threshold, !isRunning && scored.Score <= archetype.Threshold);
                    scored.Bar(Bars.Busy, isBusy && !isRunning);
                    scored.Bar(Bars.Rank, isOutranked);
                    if (!scored.IsEligible) continue;
                    eligible.Add(scored);
                    best = Math.Max(best, scored.Score);
                    floor = best - Math.Abs(best) * archetype.Fraction;
                }
            }
            double tickets = 0, passed = 0;
            foreach (Scored each in eligible)
            {
                if (each.Score < floor) continue;
                if (each.IsRunning) return each;
                tickets += Math.Max(each.Score, 1e-300);
            }
            double drawn = archetype.Draws && tickets > 0 ? frame.Roll(Draws[(int)cycle], 1) * tickets : 0;
            foreach (Scored each in eligible)
                if (each.Score >= floor && (passed += Math.Max(each.Score, 1e-300)) > drawn) return each;
            return new Scored();
        }

        Scored UnlessStalled(Frame frame, Scored choice)
        {
            Subject agent = frame.Me;
            bool stalls = choice.Behavior == null && !agent.HasResigned;
            if (stalls && !agent.IsStalled) state.Note(EventKind.Stalled, agent);
            agent.IsStalled = stalls;
            if (!stalls || agent.Archetype.StallBehavior == Names.None) return choice;
            scorer.TurnTo(frame, agent.Archetype.Behaviors[agent.Archetype.StallBehavior], Cycle.Update);
            Scored scored = scorer.Score(agent.Index);
            return scored.IsEligible ? scored : choice;
        }

        void Commit(Subject agent, Scored choice, Cycle cycle)
        {
            int current = agent.Solos[(int)cycle];
            if (choice.Behavior != null && choice.Behavior.Index == current && choice.Target == agent.Doings[current].Target) return;
            if (current != Names.None) Lifecycle.End(state, agent, state.Config.Behaviors[current], Outcome.Interrupted);
            if (choice.Behavior != null) Lifecycle.Start(state, agent, choice.Behavior, choice.Target, cycle);
        }
    }
}
