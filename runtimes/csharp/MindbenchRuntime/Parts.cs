using System.Collections.Generic;
using System.Linq;

// The parts of a config, as read and compiled.
namespace Mindbench
{
    sealed class EffectPlan
    {
        static readonly string[] Scope = { "self", "target", "recipient" };
        static readonly string[] Possible = { "value", "amount", "source", "faction", "place", "carries", "duration", "toward", "within", "destination", "spot" };

        public readonly Part Settings;
        public readonly string Kind, When, Recipients, Property;
        public readonly Formula Who, Condition, Chance, Luck;
        public readonly string[] OperandNames;
        public readonly Formula[] Operands;
        public readonly Speech Speech;
        public readonly int Key = Names.None, Field = Names.None;
        public readonly bool IsSettledInWave;

        /// <summary>A phase's record is handed to the game as a set effect.</summary>
        public EffectPlan(Part part, Names names, bool isRecord = false)
        {
            Settings = part;
            string[] scope = isRecord ? Formula.Pair : Scope;
            Condition = Formula.Optional(part["condition"], names, scope);
            OperandNames = isRecord ? new[] { "value" } : Possible.Where(part.Has).ToArray();
            Operands = OperandNames.Select(name => new Formula(part[name], names, scope)).ToArray();
            if (isRecord || part.Has("property")) Property = names.Of["field"][Field = part["property"].Among(names.Of["field"])];
            Kind = isRecord ? "set" : part["kind"].Text;
            if (isRecord) return;
            if (part.Has("chance")) Chance = Formula.Optional(part["chance"], names, scope);
            if (Chance != null) Luck = new Formula(part["luck"], names, scope);
            Speech = Speech.Optional(part, names, scope);
            When = part["when"].OneOf("start", "each_second", "completion", "interruption");
            Recipients = part["recipients"].OneOf("one", "known", "everyone", "factions");
            if (Recipients == "one") Who = new Formula(part["who"], names);
            if (Kind == "give_key" || Kind == "take_key") Key = part["key"].Among(names.Of["key"]);
            IsSettledInWave = Key != Names.None && Recipients != "everyone" && When != "interruption";
        }

        public static EffectPlan[] AllOf(Part holder, Names names) => holder["effects"].Each(item => new EffectPlan(item, names));
    }

    sealed class Consideration
    {
        public readonly Formula Formula;
        public ResponseCurve Curve;
        public double Low, High;
        public readonly double Fallback;
        public readonly bool ReadsTarget, Wraps, Clamps;

        public Consideration(Part part, Names names)
        {
            Formula = new Formula(part["formula"], names);
            Curve = new ResponseCurve(part["curve"]);
            Fallback = part["fallback"].NumberOrNaN;
            Low = part["low"].Number;
            High = part["high"].Number;
            ReadsTarget = part["reads_target"].Flag;
            Wraps = part["outside"].OneOf("clamp", "wrap", "extend") == "wrap";
            Clamps = part["outside"].Text == "clamp";
        }

        /// <summary>With an archetype's own range and curve.</summary>
        public Consideration Overridden(Part part)
        {
            var own = (Consideration)MemberwiseClone();
            own.Curve = new ResponseCurve(part["curve"]);
            own.Low = part["low"].Number;
            own.High = part["high"].Number;
            return own;
        }
    }

    sealed class BehaviorLock { public Formula Condition; public bool IsOnlyToStart; public double Attractiveness; public int[] Keys; }
    sealed class Layer { public string Finish; public double Patience; public int[] Children; }
    sealed class KeyRules { public string Lifetime; public double Duration, Attractiveness; }
    sealed class Knowledge { public double MaxAge, HalfLife, Default; public bool KeepsSurest; public Formula ForgetWhen; }
    sealed class Condition { public Formula Formula; public string Message; public bool NeedsMover; }
    sealed class Routine { public Formula Every; public bool OnEntry; public EffectPlan[] Effects; }
    sealed class Transition { public int Phase; public Formula After, Condition; public EffectPlan[] Effects; }
    sealed class Handler { public string Id; public Formula ChosenWhen; public int[] Phases; }
    sealed class Plan { public Detector[] Detectors; public Handler[] Handlers; }
    sealed class Request { public string Id; public double AnswerAfter, ExpiresAfter; public Formula RefuseWhen, AcceptWhen; public EffectPlan[] Effects; }

    public sealed class Step
    {
        static readonly string[] Possible =
            { "requires", "place", "distance", "nearest", "farthest", "duration", "route", "radius", "thing", "destination", "amount", "spot" };

        public readonly string Kind;
        public readonly Part Settings;
        internal readonly Dictionary<string, Formula> Operands;
        internal readonly Speech Speech;
        internal readonly EffectPlan[] Effects;

        internal Step(Part part, Names names)
        {
            Settings = part;
            Kind = part["kind"].Text;
            Effects = EffectPlan.AllOf(part, names);
            Speech = Speech.Optional(part, names, Formula.Pair);
            Operands = Possible.Where(part.Has).ToDictionary(name => name, name => new Formula(part[name], names));
        }

        internal static bool IsTimed(Part step) => step["kind"].Text == "build" || (step.Has("duration") && !IsZero(step["duration"]));
        static bool IsZero(Part formula) => formula["op"].Text == "constant" && Equals(formula["value"].Data, 0.0);
    }

    public sealed class Behavior
    {
        public readonly string Id, Mode, Payload;
        public readonly Step[] Steps;
        /// <summary>Null unless it is aimed at places.</summary>
        public readonly Places Places;
        internal readonly int Index;
        internal readonly bool IsEnabled, IsInterruptible, TargetsSelf, TargetsOthers, CoolsPerTarget, CoolsAfterInterruption;
        internal readonly double RetryDelay, RetryGrowth, RetryLimit;
        internal double Weight, Rank, Cooldown;
        internal readonly bool HasTimedStep;
        internal Consideration[] Considerations;
        internal readonly int[] CheapestFirst;
        internal readonly BehaviorLock[] Locks;
        internal readonly Layer[] Layers;
        internal readonly EffectPlan[] Effects;

        internal Behavior(Part part, Names names)
        {
            Id = part["id"].Text;
            Index = part["id"].Among(names.Of["behavior"]);
            Mode = part["mode"].OneOf("solo", "tandem", "goal");
            Payload = part["payload"].Text;
            IsEnabled = part["enabled"].Flag;
            IsInterruptible = part["interruptible"].Flag;
            TargetsSelf = part["targets_self"].Flag;
            TargetsOthers = part["targets_others"].Flag;
            Places = part.Has("places") ? new Places(part["places"], names) : null;
            Weight = part["weight"].Number;
            Rank = part["rank"].Number;
            RetryDelay = part["retry_delay"].Number;
            RetryGrowth = part.Has("retry_growth") ? part["retry_growth"].Number : 1;
            RetryLimit = part.Has("retry_limit") ? part["retry_limit"].Number : 60;
            if (RetryGrowth < 1 || RetryGrowth > 100) throw part["retry_growth"].Fault("is not from 1 to 100");
            HasTimedStep = part["steps"].Items.Any(Step.IsTimed);
            Cooldown = part["cooldown"]["duration"].Number;
            CoolsPerTarget = part["cooldown"]["per_target"].Flag;
            CoolsAfterInterruption = part["cooldown"]["after_interruption"].Flag;
            Considerations = part["considerations"].Each(item => new Consideration(item, names));
            CheapestFirst = part["cheapest_first"].AllAmong(part["considerations"].Ids);
            if (!CheapestFirst.OrderBy(place => place).SequenceEqual(Enumerable.Range(0, Considerations.Length)))
                throw part["cheapest_first"].Fault("does not name each consideration once");
            Locks = part["locks"].Each(item => new BehaviorLock
            {
                Condition = Formula.Optional(item["condition"], names), Keys = item["keys"].AllAmong(names.Of["key"]),
                IsOnlyToStart = item["needed_to"].OneOf("start", "start_and_go_on") == "start", Attractiveness = item["attractiveness"].Number,
            });
            Layers = part["layers"].Each(item => new Layer
            {
                Finish = item["finish"].OneOf("all", "any", "none"), Patience = item["patience"].NumberOrNaN,
                Children = item["children"].AllAmong(names.Of["behavior"]),
            });
            Steps = part["steps"].Each(item => new Step(item, names));
            Effects = EffectPlan.AllOf(part, names);
        }

        /// <summary>The same behavior, under the same index, with an archetype's own numbers.</summary>
        internal Behavior Overridden(Part part)
        {
            var own = (Behavior)MemberwiseClone();
            own.Weight = part["weight"].Number;
            own.Rank = part["rank"].Number;
            own.Cooldown = part["cooldown"].Number;
            Part[] considerations = part["considerations"].Items;
            if (considerations.Length != Considerations.Length) throw part["considerations"].Fault("does not match the behavior's");
            own.Considerations = Considerations.Select((each, at) => each.Overridden(considerations[at])).ToArray();
            return own;
        }
    }

    /// <summary>What an archetype considers in one cycle. With no part it is empty, as for one who has resigned.</summary>
    sealed class Lineup
    {
        public readonly Behavior[] Solos, Tandems, Managed, Goals;
        public readonly int[] Stages;

        public Lineup(Part part, Config config, Behavior[] behaviors = null)
        {
            Solos = Listed(part, "solos", config, behaviors).OrderByDescending(behavior => behavior.Rank).ToArray();
            Managed = Listed(part, "managed", config, behaviors);
            Goals = Listed(part, "goals", config, behaviors);
            Behavior[] tandems = Listed(part, "tandems", config, behaviors);
            int[] stages = part == null ? new int[0] : part["tandem_stages"].Each(stage => (int)stage.Number);
            if (stages.Length != tandems.Length || stages.Any(stage => stage < 0 || stage >= stages.Length))
                throw part["tandem_stages"].Fault("does not match the tandems");
            // By id, which is the order in which a wave fires.
            int[] order = Enumerable.Range(0, stages.Length).OrderBy(at => tandems[at].Id, System.StringComparer.Ordinal).ToArray();
            Tandems = order.Select(at => tandems[at]).ToArray();
            Stages = order.Select(at => stages[at]).ToArray();
            if (Goals.SelectMany(goal => goal.Layers).SelectMany(layer => layer.Children).Except(Managed.Select(each => each.Index)).Any())
                throw part["managed"].Fault("lacks a child of a goal");
        }

        static Behavior[] Listed(Part part, string name, Config config, Behavior[] behaviors) =>
            part == null ? new Behavior[0] : part[name].Each(item => behaviors[item.Among(config.Names.Of["behavior"])]);
    }

    sealed class Archetype
    {
        public readonly bool IsOmniscient, Draws;
        public readonly double Reach, ThinkInterval, Threshold, Momentum, Fraction;
        public readonly int StallBehavior, Plan;
        /// <summary>All the config's, in order, with its own numbers for those that it overrides.</summary>
        public readonly Behavior[] Behaviors;
        /// <summary>By own phase and faction's phase, each plus one, and then by cycle.</summary>
        public readonly Lineup[,][] Lineups;

        public Archetype(Part part, Config config)
        {
            Part selection = part["selection"];
            IsOmniscient = part["omniscient"].Flag;
            Reach = part["reach"].Number;
            ThinkInterval = part["think_interval"].Number;
            Threshold = selection["threshold"].Number;
            Momentum = selection["momentum"].Number;
            Draws = selection["pick"].OneOf("best", "draw") == "draw";
            Fraction = Draws ? selection["fraction"].Number : 0;
            StallBehavior = part["stall_behavior"].AmongOrNone(config.Names.Of["behavior"]);
            Plan = part["emergency_plan"].AmongOrNone(config.Names.Of["plan"]);
            Behaviors = (Behavior[])config.Behaviors.Clone();
            foreach (Part item in part.Has("overrides") ? part["overrides"].Items : new Part[0])
            {
                int index = item["id"].Among(config.Names.Of["behavior"]);
                Behaviors[index] = config.Behaviors[index].Overridden(item);
            }
            Lineups = new Lineup[config.Phases.Length + 1, config.Phases.Length + 1][];
            foreach (Part item in part["lineups"].Items)
                Lineups[item["own_phase"].AmongOrNone(config.PhaseIds) + 1, item["faction_phase"].AmongOrNone(config.PhaseIds) + 1] =
                    Names.Cycles.Select(cycle => new Lineup(item[cycle], config, Behaviors)).ToArray();
            foreach (int own in config.PhasesWithSets(Plan))
                if (config.PhasesWithSets(config.FactionPlans).Any(shared => Lineups[own + 1, shared + 1] == null))
                    throw part["lineups"].Fault("lacks a pair of phases");
        }
    }

    /// <summary>With no part, it is what an entity of no type is like.</summary>
    sealed class EntityType
    {
        public readonly bool[] IsA, IsSurest;
        public readonly int Knowledge;
        public readonly int[] Constraints, Kinds;
        public readonly double Radius;
        public readonly Domain Domain;
        public readonly bool HasRoom;
        public readonly Dictionary<int, Value> Values = new Dictionary<int, Value>();
        public readonly double[] Cost;

        public EntityType(Part part, Config config)
        {
            Names names = config.Names;
            IsA = new bool[names.Of["type"].Length];
            Cost = new double[names.Fields.Length];
            Knowledge = part?["knowledge"].Among(names.Of["knowledge"]) ?? config.Contacts;
            Radius = part?["radius"].Number ?? 0.4;
            Domain = (Domain)(part?["domain"].Among(Names.Domains) ?? 0);
            Constraints = Names.Constraints.Select(name => part?[name].AmongOrNone(names.Of["constraint"]) ?? Names.None).ToArray();
            Kinds = names.Fields.Select(field => field.Knowledge == Names.None ? Knowledge : field.Knowledge).ToArray();
            IsSurest = names.Fields.Select((field, at) =>
                field.IsFixed || (config.Knowledge[Kinds[at]].KeepsSurest && at != Field.Seen && at != Field.Missing && at != Field.Gone)).ToArray();
            if (part == null) return;
            HasRoom = part.Has("space") && part["space"].OneOf("no_room", "room") == "room";
            foreach (int ancestor in part["lineage"].AllAmong(names.Of["type"])) IsA[ancestor] = true;
            foreach (var stock in config.Values(part["cost"])) Cost[stock.Key] = stock.Value.X;
            Values = config.Values(part["values"]);
        }
    }

    sealed class Phase
    {
        public readonly string Handler;
        public readonly bool CountsAsNormal, ChangesSets;
        public readonly EffectPlan[] Records, Effects;
        public readonly Routine[] Routines;
        public readonly Transition[] Transitions;

        public Phase(Part part, Part handler, Config config)
        {
            Names names = config.Names;
            Handler = handler["id"].Text;
            CountsAsNormal = part["counts_as_normal"].Flag;
            ChangesSets = part["sets"].Items.Length > 0 || part["sets_are"].Text != "added";
            Records = part["records"].Each(item => new EffectPlan(item, names, true));
            Effects = EffectPlan.AllOf(part, names);
            Routines = part["routines"].Each(item => new Routine
            {
                Every = new Formula(item["every"], names), OnEntry = item["on_entry"].Flag, Effects = EffectPlan.AllOf(item, names),
            });
            Transitions = part["transitions"].Each(item => new Transition
            {
                Phase = item["leads_to"].OneOf("phase", "normal", "resigned") == "phase"
                    ? System.Array.IndexOf(config.PhaseIds, Handler + "." + item["phase"].OneOf(handler["phases"].Ids))
                    : item["leads_to"].Text == "normal" ? Names.None : Standing.Resigned,
                After = Formula.Optional(item["after"], names), Condition = Formula.Optional(item["condition"], names),
                Effects = EffectPlan.AllOf(item, names),
            });
        }
    }
}
