namespace Mindbench
{
    using System;
    using System.Collections.Generic;
    using Mindbench.Internal;

    /// <summary>The world, a faction or an entity; or a place that is a target.</summary>
    public sealed class Subject
    {
        public readonly string Id;
        /// <summary>What speech calls it. An entity's is its id until the game sets it.</summary>
        public string Name;
        /// <summary>Free for the game, such as for its own object.</summary>
        public object Tag;
        /// <summary>Where a place is. It is unknown for any other subject.</summary>
        public Value Place { get; internal set; } = Value.Unknown;
        public bool IsPlace => Place.IsKnown;
        internal readonly int Index;
        internal readonly ulong Salt;
        internal readonly Value[] Values;
        internal bool Exists = true, IsDiscarded, TakesPart, HasHadMembers, IsStalled, IsAwake, HasChangedSides;
        internal Archetype Archetype;
        internal Domain Domain;
        internal bool HasRoom;
        internal int[] Constraints = { Names.None, Names.None, Names.None, Names.None };
        internal int Plan = Names.None, Expires = Names.Forever, CalmSince;
        /// <summary>What it believes, by subject and then by field.</summary>
        internal readonly SortedList<int, Fact[]> Memory = new SortedList<int, Fact[]>();
        /// <summary>Fetched once, because a sorted list allocates these views on first use.</summary>
        internal readonly IList<int> Remembered;
        internal readonly IList<Fact[]> Rows;
        /// <summary>Its row about itself, kept to be used again after it forgets everything.</summary>
        internal Fact[] OwnRow;
        internal readonly List<Delay> Delays = new List<Delay>(8);
        internal readonly int[] Solos = new int[2];
        internal Doing[] Doings;
        internal HeldKey[] Keys;
        internal Watch[] Watches;
        internal Standing Own, Shared;

        internal Subject(string id, int index, State state)
        {
            Id = id;
            Name = index < state.FirstEntity ? state.Config.Names.Labels["faction"][index] : id;
            Index = index;
            Remembered = Memory.Keys;
            Rows = Memory.Values;
            Salt = state.Chance.SaltOf(id);
            Values = Array.ConvertAll(state.Config.Names.Fields, field => Value.Unknown);
            Wipe(state.Config);
        }

        internal void Wipe(Config config)
        {
            Memory.Clear();
            Delays.Clear();
            Doings = Array.ConvertAll(config.Behaviors, behavior => new Doing());
            Keys = Array.ConvertAll(config.Keys, key => HeldKey.None);
            Watches = new Watch[config.Detectors.Length];
            Solos[0] = Solos[1] = Names.None;
            Own = Shared = Standing.Normal;
            CalmSince = Names.Never;
            IsStalled = false;
            HasChangedSides = false;
            IsAwake = true;
        }

        internal void Follow(int plan, Config config)
        {
            Plan = plan;
            if (plan != Names.None)
                foreach (Detector detector in config.Plans[plan].Detectors) Watches[detector.Index] = new Watch(detector);
        }

        internal int Faction => Values[Field.Faction].Index;
        internal int Type => Values[Field.Type].Index;
        internal int ThinksWith => Values[Field.Stationed].X == 1 ? Faction : Index;
        internal bool HasMemory => Archetype != null && !Archetype.IsOmniscient;
        internal bool HasResigned => Own.Phase == Standing.Resigned || Shared.Phase == Standing.Resigned;
        internal bool Holds(int key, int tick) => Keys[key].Until > tick || (Keys[key].UntilRun | Keys[key].ThroughRun) != 0;
        internal Fact[] Row(int subject) => Memory.TryGetValue(subject, out Fact[] row) ? row : null;
    }
}
