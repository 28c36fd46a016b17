namespace Mindbench.Internal
{
    using System;
    using System.Collections.Generic;

    /// <summary>Merging facts into a memory, and forgetting them.</summary>
    static class Memory
    {
        public static int SeenAt(Fact[] row) => row[Field.Seen].IsHeld ? row[Field.Seen].Tick : Names.Never;

        /// <summary>The fact holds the tick of the sighting that it refutes, so that any newer sighting clears it.</summary>
        public static bool IsMissing(Fact[] row) => row[Field.Missing].IsHeld && row[Field.Missing].Value.X >= SeenAt(row);

        /// <summary>Such a fact lasts as long as anything else is known of its subject, and no longer.</summary>
        static bool IsRider(int field) => field == Field.Type || field == Field.Missing || field == Field.Gone;

        public static Fact[] RowOf(Subject knower, int subject) => knower.Row(subject) ?? (knower.Memory[subject] = EmptyRow(knower, subject));

        static Fact[] EmptyRow(Subject knower, int subject)
        {
            if (subject != knower.Index) return new Fact[knower.Values.Length];
            knower.OwnRow = knower.OwnRow ?? new Fact[knower.Values.Length];
            Array.Clear(knower.OwnRow, 0, knower.OwnRow.Length);
            return knower.OwnRow;
        }

        /// <summary>The order is total, which makes merging commutative, associative and idempotent.</summary>
        static bool Outranks(Fact offered, Fact held, bool isSurest)
        {
            if (!held.IsHeld) return true;
            if (offered.Confidence != held.Confidence && (isSurest || offered.Tick == held.Tick)) return offered.Confidence > held.Confidence;
            if (offered.Tick != held.Tick) return offered.Tick > held.Tick;
            if (offered.Observer != held.Observer) return offered.Observer < held.Observer;
            // CompareTo puts NaN below every number.
            int order = offered.Value.X.CompareTo(held.Value.X);
            if (order == 0 && offered.Value.IsKnown) order = offered.Value.Y.CompareTo(held.Value.Y);
            if (order != 0) return order > 0;
            if (offered.Hops != held.Hops) return offered.Hops < held.Hops;
            return offered.Sense != held.Sense ? offered.Sense > held.Sense : offered.IsMisperceived && !held.IsMisperceived;
        }

        public static void Merge(State state, Subject knower, Subject subject, int field, Fact offered)
        {
            if (!offered.IsHeld) return;
            Fact[] row = RowOf(knower, subject.Index);
            if (Outranks(offered, row[field], state.Config.TypeOf(subject.Type).IsSurest[field])) row[field] = offered;
        }

        /// <summary>Returns whether anything is left.</summary>
        public static bool DropExpired(State state, Subject subject, Fact[] row)
        {
            EntityType type = state.Config.TypeOf(subject.Type);
            long sinceSeen = (long)state.Tick - SeenAt(row);
            bool anyOld = false, anyLeft = false, anyRider = false;
            for (int field = 0; field < row.Length; field++)
            {
                if (!row[field].IsHeld) continue;
                int lifetime = state.Lifetimes[type.Kinds[field]];
                bool isOld = state.Tick - row[field].Tick >= lifetime && (!type.IsSurest[field] || sinceSeen >= lifetime);
                anyOld |= isOld;
                if (IsRider(field)) anyRider = true;
                else anyLeft |= row[field].IsHeld = !isOld;
            }
            return anyLeft || (anyRider && !anyOld);
        }

        public static void KnowSelf(State state, Subject agent)
        {
            if (!agent.Exists || !agent.HasMemory) return;
            Fact[] row = RowOf(agent, agent.Index);
            for (int field = 0; field < row.Length; field++)
                if (state.Config.Names.Fields[field].IsOwn) row[field] = new Fact(agent.Values[field], state.Tick, 1, agent.Index, Sense.Self);
        }

        public static void ForgetExpired(State state, Subject knower)
        {
            List<int> unwanted = state.Indexes.Take();
            using (Frame frame = Frame.Of(state, knower, knower.Index, View.Beliefs))
                for (int at = 0; at < knower.Memory.Count; at++)
                {
                    Subject subject = state.Subjects[frame.Variables[1] = knower.Remembered[at]];
                    Formula rule = state.Config.Knowledge[state.Config.TypeOf(subject.Type).Knowledge].ForgetWhen;
                    bool isContact = subject.Index >= state.FirstEntity && SeenAt(knower.Rows[at]) < state.Tick;
                    if (subject.Expires <= state.Tick || (rule != null && isContact && rule.Holds(frame))) unwanted.Add(subject.Index);
                }
            foreach (int subject in unwanted) knower.Memory.Remove(subject);
            state.Indexes.Return(unwanted);
            for (int at = knower.Memory.Count - 1; at >= 0; at--)
                if (!DropExpired(state, state.Subjects[knower.Remembered[at]], knower.Rows[at])) knower.Memory.RemoveAt(at);
        }
    }
}
