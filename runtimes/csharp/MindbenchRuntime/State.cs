namespace Mindbench.Internal
{
    using System;
    using System.Collections.Generic;

    /// <summary>Things for temporary use, kept so that thinking allocates nothing once warm.</summary>
    sealed class Pool<T>
    {
        readonly Stack<List<T>> spare = new Stack<List<T>>();
        public Pool() { while (spare.Count < State.Spares) spare.Push(new List<T>(64)); }
        public List<T> Take() => spare.Count > 0 ? spare.Pop() : new List<T>(64);
        public void Return(List<T> list) { list.Clear(); spare.Push(list); }
    }

    struct Fact
    {
        public bool IsHeld, IsMisperceived;
        public Value Value;
        public int Tick, Observer, Hops;
        public double Confidence;
        public Sense Sense;

        public Fact(Value value, int tick, double confidence, int observer, Sense sense) : this()
        {
            IsHeld = true; Value = value; Tick = tick; Confidence = confidence; Observer = observer; Sense = sense;
        }
    }

    enum Outcome { Pending, Completed, Interrupted, Failed }

    /// <summary>One agent's record of one behavior.</summary>
    sealed class Doing
    {
        public bool IsRunning;
        public Cycle Cycle;
        public Outcome Outcome;
        public int Target = Names.None, Parent = Names.None, Layer, Failure;
        public int Started = Names.Never, LayerStarted = Names.Never, LastRan = Names.Never;
        /// <summary>The moment at which its cooldown ends; with none, that at which it last ended.</summary>
        public double Ready = Names.Never;
        public double Lag;
    }

    /// <summary>A retry delay that grows counts its failures in a row, and is kept for a while after it ends to remember them.</summary>
    struct Delay { public int Behavior, Target, Failures; public double Until, KeptUntil; public Bars Kind; }

    /// <summary>Where an emergency plan stands.</summary>
    struct Standing
    {
        public const int Resigned = -2;
        public static readonly Standing Normal = new Standing { Phase = Names.None, Since = Names.Never };
        public int Phase, Since;
        public double Lag;
        public bool IsAlarmed;
    }

    struct HeldKey
    {
        public static readonly HeldKey None = new HeldKey { Until = Names.Never };
        public double Until;
        /// <summary>For a one-cycle key, a bit for each cycle: it goes when that next runs, or after that run.</summary>
        public int UntilRun, ThroughRun;
    }

    /// <summary>Everything that changes during a game.</summary>
    sealed class State
    {
        /// <summary>How many of each temporary thing are made up front, since a formula may first need one late in a game.</summary>
        public const int Spares = 4;
        public readonly Config Config;
        public readonly Game Game;
        public readonly HostFunction[] Hosts;
        public readonly Chance Chance;
        public readonly double TickLength;
        public readonly int FirstEntity;
        public readonly int[] Lifetimes;
        public readonly int[,] Stances;
        /// <summary>By request, asking faction and asked faction.</summary>
        public readonly int[,,] Answers, AskedAt;
        public readonly double[,] Tribute;
        public readonly List<Subject> Subjects = new List<Subject>();
        public readonly List<string> Routes = new List<string>();
        public readonly List<int> Factions = new List<int>();
        public readonly List<MindEvent> Events = new List<MindEvent>(256);
        public readonly List<Context> Breakdown = new List<Context>();
        public readonly List<Effect> KeysForOthers = new List<Effect>(16);
        public readonly Pool<Value> Values = new Pool<Value>();
        public readonly Pool<int> Indexes = new Pool<int>();
        public readonly Pool<Effect> Effects = new Pool<Effect>();
        public readonly Stack<Frame> SpareFrames = new Stack<Frame>();
        public readonly PlaceTable Places;
        public readonly Candidates Candidates;
        public int Tick;
        public bool HasDecided, Debug;
        /// <summary>The moment of the think interval that the present agent thinks for. Null if it thinks for another reason.</summary>
        public double? Beat;
        /// <summary>Only for playing the first release's vectors: times are whole ticks, and the fixed cycle wakes nobody.</summary>
        public bool FirstRules { get; set; }

        public State(Config config, Game game, HostFunction[] hosts, double tickLength, ulong seed)
        {
            Config = config;
            Game = game;
            Hosts = hosts;
            TickLength = tickLength;
            Chance = new Chance(seed);
            Places = new PlaceTable(this);
            Candidates = new Candidates(this);
            while (SpareFrames.Count < Spares) SpareFrames.Push(new Frame(this));
            FirstEntity = config.FactionPlans.Length + 1;
            Lifetimes = Array.ConvertAll(config.Knowledge, kind => double.IsNaN(kind.MaxAge) ? Names.Forever : Math.Max(1, Ticks(kind.MaxAge)));
            Stances = new int[FirstEntity, FirstEntity];
            Tribute = new double[FirstEntity, FirstEntity];
            Answers = new int[config.Requests.Length, FirstEntity, FirstEntity];
            AskedAt = new int[config.Requests.Length, FirstEntity, FirstEntity];
            for (int holder = 1; holder < FirstEntity; holder++)
            {
                Factions.Add(holder);
                for (int toward = 1; toward < FirstEntity; toward++) Stances[holder, toward] = config.Stances[holder - 1][toward - 1];
            }
        }

        /// <summary>The whole ticks needed for a time to pass. An unknown time never does.</summary>
        public int Ticks(double seconds)
        {
            double count = seconds / TickLength - 1e-9;
            return count < Names.Forever / 2 ? (int)Math.Ceiling(Math.Max(count, 0)) : Names.Forever / 2;
        }

        /// <summary>In ticks, and not rounded.</summary>
        public double Length(double seconds)
        {
            double count = seconds / TickLength;
            return count < Names.Forever / 2 && !FirstRules ? Timing.Snapped(Math.Max(count, 0)) : Ticks(seconds);
        }

        public double After(double moment, double seconds) => Timing.Snapped((FirstRules ? Tick : moment) + Length(seconds));
        public double Since(int tick) => Math.Round((Tick - tick) * TickLength * 1e9) / 1e9;
        public int Stance(int holder, int toward) => holder < 0 || toward < 0 ? 0 : Stances[holder, toward];
        public bool InPlay(int faction) => faction > 0 && Subjects[faction].TakesPart && Subjects[faction].Own.Phase != Standing.Resigned;

        /// <summary>Called whenever an entity may have joined a faction.</summary>
        public void NoteMember(Subject subject)
        {
            if (subject.Exists && subject.Index >= FirstEntity && subject.Faction > 0) Subjects[subject.Faction].HasHadMembers = true;
        }

        public bool IsWipedOut(int faction)
        {
            if (faction <= 0 || !Subjects[faction].HasHadMembers) return false;
            for (int index = FirstEntity; index < Subjects.Count; index++)
                if (Subjects[index].Exists && Subjects[index].Faction == faction) return false;
            return true;
        }

        public Subject At(int index)
        {
            if (index >= PlaceTable.First) return Places.SubjectOf(index);
            return index == Names.None ? null : Subjects[index];
        }

        public int TargetFor(Subject subject) => subject.IsPlace ? Places.TargetFor(PlaceTable.CodeAt(subject.Place)) : subject.Index;

        public void Note(EventKind kind, Subject agent, string name = null, int target = Names.None, string detail = null) =>
            Events.Add(new MindEvent { Kind = kind, Agent = agent, Name = name, Target = At(target), Detail = detail });

        public void GiveKey(Subject agent, int key, int firstTick, Cycle cycle, bool lastsThroughRun)
        {
            KeyRules declared = Config.Keys[key];
            if (declared.Lifetime != "one_cycle")
                agent.Keys[key].Until = declared.Lifetime == "timed" ? KeyEnd(agent.Keys[key].Until, firstTick, declared.Duration) : Names.Forever;
            else if (lastsThroughRun) agent.Keys[key].ThroughRun |= 1 << (int)cycle;
            else agent.Keys[key].UntilRun |= 1 << (int)cycle;
        }

        double KeyEnd(double lapsed, int firstTick, double seconds)
        {
            // A key that has only just lapsed goes on from that moment. An older one gives back what rounding added.
            double start = lapsed > Tick - 1 ? lapsed : firstTick - Timing.Fraction(-lapsed);
            if (lapsed > Tick || FirstRules) start = firstTick;
            double until = Timing.Snapped(start + Length(seconds));
            return until > firstTick ? until : firstTick + 1;
        }
    }
}
