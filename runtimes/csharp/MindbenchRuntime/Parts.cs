// The parts of a config, as read and compiled.
namespace Mindbench.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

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
            int[] order = Enumerable.Range(0, stages.Length).OrderBy(at => tandems[at].Id, StringComparer.Ordinal).ToArray();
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
                    ? Array.IndexOf(config.PhaseIds, Handler + "." + item["phase"].OneOf(handler["phases"].Ids))
                    : item["leads_to"].Text == "normal" ? Names.None : Standing.Resigned,
                After = Formula.Optional(item["after"], names), Condition = Formula.Optional(item["condition"], names),
                Effects = EffectPlan.AllOf(item, names),
            });
        }
    }
}
