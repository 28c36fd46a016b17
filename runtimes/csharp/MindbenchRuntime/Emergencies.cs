namespace Mindbench.Internal
{
    using System;
    using System.Collections.Generic;

    /// <summary>
    /// What acts from above the agents: requests between factions, detectors, and handlers going from phase to phase.
    /// Owners go through each stage together, so that what one does is seen by the others exactly as in the workbench.
    /// </summary>
    sealed class Emergencies
    {
        public const int Pending = 1;
        const int Accepted = 2, Refused = 3, Expired = 4;

        struct Entry { public int Phase; public Subject Owner; }

        readonly State state;
        readonly Config config;
        readonly List<Effect> effects = new List<Effect>(256);
        readonly List<Subject> owners = Group(), waiting = Group(), some = Group();
        readonly List<Entry> entered = new List<Entry>(64), active = new List<Entry>(64);

        public Emergencies(State state) { this.state = state; config = state.Config; }

        static List<Subject> Group() => new List<Subject>(64);

        public void AnswerRequests()
        {
            // Listed first, since what an answer asks for in turn waits for the next tick.
            List<int> pending = state.Indexes.Take();
            int size = state.FirstEntity;
            for (int at = 0; at < state.Answers.Length; at++)
                if (state.Answers[at / size / size, at / size % size, at % size] == Pending) pending.Add(at);
            foreach (int at in pending) Answer(at / size / size, state.Subjects[at / size % size], state.Subjects[at % size]);
            state.Indexes.Return(pending);
        }

        void Answer(int index, Subject asker, Subject asked)
        {
            Request request = config.Requests[index];
            int waited = state.Tick - state.AskedAt[index, asker.Index, asked.Index], answer = Pending;
            if (waited >= state.Ticks(request.AnswerAfter) && !asker.HasResigned && !asked.HasResigned)
                using (Frame frame = Frame.Of(state, asked, asker.Index))
                    answer = request.RefuseWhen.Holds(frame) ? Refused : request.AcceptWhen.Holds(frame) ? Accepted : Pending;
            if (answer == Pending && waited >= state.Ticks(request.ExpiresAfter)) answer = Expired;
            if (answer == Pending) return;
            state.Answers[index, asker.Index, asked.Index] = answer;
            state.Note(EventKind.Answered, asked, request.Id, asker.Index, Names.Answers[answer]);
            if (answer != Accepted) return;
            foreach (EffectPlan plan in request.Effects)
            {
                Effects.Evaluate(state, plan, asked, asker.Index, effects);
                HandOver();
            }
        }

        public void Run()
        {
            owners.Clear();
            entered.Clear();
            foreach (Subject each in state.Subjects)
                if (each.Plan != Names.None && each.Exists && (each.Archetype != null || each.TakesPart) && !each.HasResigned) owners.Add(each);
            // Sleeping detectors are read too, so that their gauges go on.
            foreach (Subject owner in owners)
                foreach (Detector detector in config.Plans[owner.Plan].Detectors)
                    using (Frame frame = Frame.Of(state, owner, owner.Index)) owner.Watches[detector.Index].Read(frame);
            for (int plan = 0; plan < config.Plans.Length; plan++)
                foreach (Detector detector in config.Plans[plan].Detectors) RaiseAlarm(plan, detector);
            for (int phase = 0; phase < config.Phases.Length; phase++)
                foreach (Routine routine in config.Phases[phase].Routines) RunRoutine(phase, routine);
            while (owners.Count > 0) TakeTransitions();
            foreach (Subject each in state.Subjects) each.Shared = state.At(each.Faction)?.Own ?? Standing.Normal;
        }

        Value ValueOf(Formula formula, Subject owner, double ifEmpty)
        {
            if (formula == null) return ifEmpty;
            using (Frame frame = Frame.Of(state, owner, owner.Index)) return formula.Run(frame);
        }

        void HandOver()
        {
            if (effects.Count == 0) return;
            try { state.Game.Apply(effects); }
            finally { effects.Clear(); }
            foreach (Subject each in state.Subjects) Memory.KnowSelf(state, each);
        }

        /// <summary>For those in <c>some</c>. One by one, so that each effect sees what those before it did.</summary>
        void Apply(EffectPlan[] plans)
        {
            foreach (EffectPlan plan in plans)
            {
                foreach (Subject owner in some) Effects.Evaluate(state, plan, owner, owner.Index, effects);
                HandOver();
            }
        }

        void Record(EffectPlan record)
        {
            Field field = config.Names.Fields[record.Field];
            foreach (Subject owner in some)
            {
                int holder = field.Owner == "world" ? 0 : field.Owner == "faction" ? owner.Faction : owner.Archetype != null ? owner.Index : Names.None;
                Value value = ValueOf(record.Operands[0], owner, 0);
                if (field.Kind == "entity" || field.Kind == "faction" || field.Kind == "route") value = value.Index;
                if (holder != Names.None && (value.IsKnown || field.Kind == "point") && ValueOf(record.Condition, owner, 1).X == 1)
                    effects.Add(new Effect { Plan = record, Actor = owner, Recipient = state.Subjects[holder], First = value });
            }
            HandOver();
        }

        void RaiseAlarm(int plan, Detector detector)
        {
            waiting.Clear();
            foreach (Subject owner in owners)
                if (owner.Plan == plan && !owner.Own.IsAlarmed && state.Tick - owner.CalmSince >= state.Ticks(detector.Cooldown)
                    && owner.Watches[detector.Index].Fires()) waiting.Add(owner);
            foreach (Handler handler in config.Plans[plan].Handlers)
            {
                some.Clear();
                foreach (Subject owner in waiting)
                    if (ValueOf(handler.ChosenWhen, owner, 1).X == 1) some.Add(owner);
                foreach (Subject owner in some)
                {
                    waiting.Remove(owner);
                    owner.Own.IsAlarmed = true;
                    owner.Own.Lag = 0;
                    state.Note(EventKind.Emergency, owner, detector.Id, Names.None, handler.Id);
                    if (owner.Index < state.FirstEntity) StartAfresh(owner.Index);
                }
                Enter(handler.Phases[0]);
            }
        }

        /// <summary>A new emergency must not mistake the answers and gifts of an earlier one for its own.</summary>
        void StartAfresh(int faction)
        {
            foreach (int other in state.Factions)
            {
                state.Tribute[other, faction] = 0;
                for (int request = 0; request < config.Requests.Length; request++)
                    if (state.Answers[request, faction, other] != Pending) state.Answers[request, faction, other] = 0;
            }
        }

        void Enter(int index)
        {
            Phase phase = config.Phases[index];
            foreach (Subject owner in some)
            {
                entered.Add(new Entry { Phase = index, Owner = owner });
                SetPhase(owner, index);
                state.Note(EventKind.Phase, owner, config.PhaseIds[index]);
            }
            foreach (EffectPlan record in phase.Records) Record(record);
            Apply(phase.Effects);
            foreach (Routine routine in phase.Routines)
                if (routine.OnEntry) Apply(routine.Effects);
            if (phase.CountsAsNormal)
                foreach (Subject owner in some) Recover(phase, owner);
        }

        void SetPhase(Subject owner, int phase)
        {
            owner.Own.Phase = phase;
            owner.Own.Since = state.Tick;
            foreach (Subject each in state.Subjects) each.IsAwake |= each == owner || each.Faction == owner.Index;
        }

        void Recover(Phase phase, Subject owner)
        {
            if (!owner.Own.IsAlarmed) return;
            owner.Own.IsAlarmed = false;
            owner.CalmSince = state.Tick;
            foreach (Watch watch in owner.Watches) watch?.Forget();
            state.Note(EventKind.Recovered, owner, phase.Handler);
        }

        void RunRoutine(int phase, Routine routine)
        {
            some.Clear();
            foreach (Subject owner in owners)
            {
                if (owner.Own.Phase != phase || state.Tick == owner.Own.Since) continue;
                double beat = Timing.LatestBeat(Spent(owner), Math.Max(1, state.Length(ValueOf(routine.Every, owner, 0).X)));
                if (beat > 0 && Timing.Snapped(Spent(owner) - beat) < 1) some.Add(owner);
            }
            Apply(routine.Effects);
        }

        /// <summary>In ticks, since the moment at which the phase was due to begin.</summary>
        double Spent(Subject owner) => state.Tick - owner.Own.Since + owner.Own.Lag;

        bool HasEntered(Subject owner, int phase, int from = 0)
        {
            for (int at = from; at < entered.Count; at++)
                if (entered[at].Owner == owner && entered[at].Phase == phase) return true;
            return false;
        }

        /// <summary>Leaves in <c>owners</c> those who have entered another phase, whose transitions are then open at once.</summary>
        void TakeTransitions()
        {
            int enteredBefore = entered.Count;
            active.Clear();
            foreach (Subject owner in owners) active.Add(new Entry { Phase = owner.Own.Phase, Owner = owner });
            for (int phase = 0; phase < config.Phases.Length; phase++)
            {
                waiting.Clear();
                foreach (Entry entry in active)
                    if (entry.Phase == phase) waiting.Add(entry.Owner);
                foreach (Transition transition in config.Phases[phase].Transitions) Try(config.Phases[phase], transition);
            }
            owners.Clear();
            foreach (Entry entry in active)
                if (HasEntered(entry.Owner, entry.Owner.Own.Phase, enteredBefore)) owners.Add(entry.Owner);
        }

        void Try(Phase phase, Transition transition)
        {
            some.Clear();
            for (int at = 0; at < waiting.Count; at++)
            {
                Subject owner = waiting[at];
                double lag = Timing.Snapped(Spent(owner) - state.Length(ValueOf(transition.After, owner, 0).X));
                if (lag < 0 || ValueOf(transition.Condition, owner, 1).X != 1) continue;
                // One that was held up by its condition is not late.
                owner.Own.Lag = lag < 1 ? lag : 0;
                waiting.RemoveAt(at--);
                // Nobody enters a phase twice on one tick, so a loop of instant transitions goes round once a tick.
                if (!HasEntered(owner, transition.Phase)) some.Add(owner);
            }
            Apply(transition.Effects);
            if (transition.Phase >= 0)
            {
                Enter(transition.Phase);
                return;
            }
            foreach (Subject owner in some)
            {
                if (transition.Phase == Standing.Resigned) state.Note(EventKind.Resigned, owner, phase.Handler);
                else Recover(phase, owner);
                owner.Own.IsAlarmed = false;
                SetPhase(owner, transition.Phase);
            }
        }
    }
}
