namespace Mindbench.Internal
{
    using System;
    using System.Collections.Generic;

    /// <summary>Command is headquarters' memory, with the truth about the faction and its members laid over it.</summary>
    enum View { Usual, Beliefs, Truth, Command }

    /// <summary>What a running formula can see. Disposing of it keeps it for the next use.</summary>
    sealed class Frame : IDisposable
    {
        public const int MostVariables = 12;
        public readonly int[] Variables = new int[MostVariables];
        public readonly State State;
        public Subject Me;
        public View View;
        public int Depth;
        public double Amount;
        public Value Spot;
        public bool UsesDefaults;
        readonly List<int> known = new List<int>(64);
        Subject keeper;
        readonly Field[] fields;

        public Frame(State state) { State = state; fields = state.Config.Names.Fields; }

        public static Frame Of(State state, Subject me, int target, View view = View.Usual)
        {
            Frame frame = state.SpareFrames.Count > 0 ? state.SpareFrames.Pop() : new Frame(state);
            frame.View = view != View.Usual ? view : me.Index > 0 && me.Index < state.FirstEntity ? View.Command : me.HasMemory ? View.Beliefs : View.Truth;
            frame.Me = me;
            frame.keeper = state.At(me.ThinksWith);
            frame.Variables[0] = me.Index;
            frame.Variables[1] = target;
            frame.Depth = 2;
            frame.UsesDefaults = false;
            frame.known.Clear();
            return frame;
        }

        public void Dispose() => State.SpareFrames.Push(this);

        public bool IsTruth => View == View.Truth;
        public int OwnFaction => Read(Field.Faction, Me.Index).Index;
        bool IsExact(int subject) => View == View.Truth || (View == View.Command && State.Subjects[subject].Faction == Me.Index);
        Fact[] Row(int subject) => (subject == Me.Index ? Me : keeper)?.Row(subject);

        /// <summary>The entities known of, in entity order. An agent knows of itself.</summary>
        public List<int> Known
        {
            get
            {
                if (known.Count > 0) return known;
                for (int at = State.FirstEntity; at < State.Subjects.Count; at++)
                    if (IsExact(at) ? State.Subjects[at].Exists : Row(at)?[Field.Gone].IsHeld == false) known.Add(at);
                return known;
            }
        }

        public double Roll(byte[] purpose, int variables)
        {
            ulong bits = State.Chance.Bits(purpose, State.Tick);
            for (int at = 0; at < variables; at++)
                bits = Chance.Mix(bits, SaltOf(Variables[at]));
            return Chance.Share(bits);
        }

        ulong SaltOf(int index)
        {
            if (index >= PlaceTable.First) return (ulong)State.Places.CodeOf(index);
            return index < 0 ? 0 : State.Subjects[index].Salt;
        }

        /// <summary>Of an entity or a place.</summary>
        public Value PositionOf(int target) => target >= PlaceTable.First ? State.Places.PointOf(target) : Read(Field.Position, target);

        public Value Read(int field, int subject)
        {
            if (subject == Names.None) return Value.Unknown;
            if (IsExact(subject) || fields[field].IsPublic)
                return State.Subjects[subject].Exists ? State.Subjects[subject].Values[field] : field == Field.Gone ? (Value)1 : Value.Unknown;
            Fact[] row = Row(subject);
            if (row == null) return Value.Unknown;
            if (field == Field.Missing) return Memory.IsMissing(row);
            if (field == Field.Gone) return row[field].IsHeld;
            if (!row[field].IsHeld) return Value.Unknown;
            // An old report cannot bring back a member that was lost.
            if (field == Field.Faction && View == View.Command && row[field].Value.X == Me.Index) return State.Subjects[subject].Values[field];
            return row[field].Value;
        }

        EntityType TypeOf(int subject) => State.Config.TypeOf(Read(Field.Type, subject).Index);
        public Knowledge KnowledgeOf(int field, int subject) => State.Config.Knowledge[TypeOf(subject).Kinds[field]];

        public double Age(int field, int subject)
        {
            if (subject == Names.None) return double.NaN;
            if (IsExact(subject) || fields[field].IsPublic) return State.Subjects[subject].Exists ? 0 : double.NaN;
            Fact[] row = Row(subject);
            if (row == null || !row[field].IsHeld) return double.NaN;
            return State.Since(TypeOf(subject).IsSurest[field] ? Math.Max(row[field].Tick, Memory.SeenAt(row)) : row[field].Tick);
        }

        public double Confidence(int field, int subject)
        {
            double age = Age(field, subject);
            if (double.IsNaN(age) || IsExact(subject) || fields[field].IsPublic) return age + 1;
            double halfLife = KnowledgeOf(field, subject).HalfLife;
            return Row(subject)[field].Confidence * (halfLife > 0 ? Math.Pow(0.5, age / halfLife) : 1);
        }

        public bool InView(int subject)
        {
            if (subject == Names.None) return false;
            if (IsExact(subject)) return State.Subjects[subject].Exists;
            Fact seen = Row(subject)?[Field.Seen] ?? default(Fact);
            return seen.IsHeld && seen.Tick == State.Tick && seen.Sense <= Sense.Sight && seen.Hops == 0;
        }

        /// <summary>
        /// From the nearest outward, in a list to return to the pool. Beliefs of different ages can form a ring, so it
        /// stops at a place that it has marked.
        /// </summary>
        public List<int> Containers(int subject)
        {
            List<int> found = State.Indexes.Take();
            for (int marked = subject; (subject = Read(Field.Container, subject).Index) != Names.None && subject != marked;)
            {
                found.Add(subject);
                if ((found.Count & (found.Count - 1)) == 0) marked = subject;
            }
            return found;
        }

        public bool IsInside(int inner, int outer)
        {
            List<int> boxes = Containers(inner);
            bool isInside = boxes.Contains(outer);
            State.Indexes.Return(boxes);
            return isInside;
        }
    }
}
