namespace Mindbench
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Mindbench.Internal;

    /// <summary>An exported config, checked and compiled. It never changes, so many runtimes can share one.</summary>
    public sealed class Config
    {
        /// <summary>The latest format of config that this runtime reads. It reads every earlier one too.</summary>
        public const int Format = 2;
        /// <summary>The whole config, for what the game reads itself, such as an archetype's speed.</summary>
        public readonly Part Root;
        internal readonly Names Names;
        internal readonly string Combine;
        internal readonly int RecheckLimit, Contacts;
        internal readonly string[] Queries, PhaseIds;
        internal readonly Knowledge[] Knowledge;
        internal readonly KeyRules[] Keys;
        internal readonly Behavior[] Behaviors;
        internal readonly Condition[][] Constraints;
        /// <summary>Its constraints, as an entity has them.</summary>
        internal readonly int[] OpenWorld;
        internal readonly Request[] Requests;
        internal readonly Phase[] Phases;
        internal readonly Detector[] Detectors;
        internal readonly Plan[] Plans;
        internal readonly int[] FactionPlans;
        internal readonly int[][] Stances;
        internal readonly Dictionary<int, Value> Defaults;
        internal readonly Dictionary<int, Value>[] FactionValues;
        internal readonly Archetype[] Archetypes;
        internal readonly Lineup[] Idle;
        readonly EntityType[] types;

        /// <summary>From the text of a config. Throws ConfigException.</summary>
        public static Config Load(string json)
        {
            try { return new Config(Part.Parse(json)); }
            catch (FormatException error) { throw new ConfigException($"The config is damaged: it is not JSON ({error.Message})."); }
        }

        internal Config(Part root)
        {
            if (!(root.Data is Dictionary<string, object>) || !root.Has("kind") || !"mindbench-config".Equals(root["kind"].Data))
                throw new ConfigException("This is not a config that Mindbench exported.");
            if (root["format"].Number != 1 && root["format"].Number != Format)
                throw new ConfigException($"The config has format {root["format"].Number}, and this runtime reads formats up to {Format}. Export the runtime again.");
            Root = root;
            Names names = Names = new Names(root);
            Combine = root["combine"].OneOf("compensated", "product", "geometric_mean");
            RecheckLimit = (int)root["recheck_limit"].Number;
            Queries = root["game_supplies"]["queries"].Each(item => item.Text);
            Knowledge = root["knowledge_types"].Each(item => new Knowledge
            {
                MaxAge = item["max_age"].NumberOrNaN, HalfLife = item["half_life"].NumberOrNaN, Default = item["default"].Number,
                KeepsSurest = item["merge"].OneOf("newest", "surest") == "surest", ForgetWhen = Formula.Optional(item["forget_when"], names),
            });
            Contacts = new Part("contacts", "knowledge_types").Among(names.Of["knowledge"]);
            types = new Part[] { null }.Concat(root["types"].Items).Select(item => new EntityType(item, this)).ToArray();
            Defaults = Values(root["default_values"]);
            Keys = root["keys"].Each(item => new KeyRules
            {
                Lifetime = item["lifetime"].OneOf("one_cycle", "timed", "until_taken"),
                Duration = item["duration"].Number, Attractiveness = item["attractiveness"].Number,
            });
            Behaviors = root["behaviors"].Each(item => new Behavior(item, names));
            string[] parties = { "self", "mover", "thing", "container", "destination" };
            Constraints = root["constraints"].Each(constraint => constraint["conditions"].Each(item => new Condition
            {
                Formula = Formula.Optional(item["condition"], names, parties), Message = item["message"].Text, NeedsMover = item["needs_mover"].Flag,
            }));
            OpenWorld = Names.Constraints.Select(name => root.Has(name) ? root[name].Among(names.Of["constraint"]) : Names.None).ToArray();
            Requests = root["requests"].Each(item => new Request
            {
                Id = item["id"].Text, AnswerAfter = item["answer_after"].Number, ExpiresAfter = item["expires_after"].Number,
                RefuseWhen = new Formula(item["refuse_when"], names), AcceptWhen = new Formula(item["accept_when"], names),
                Effects = EffectPlan.AllOf(item, names),
            });
            PhaseIds = root["handlers"].Items.SelectMany(item => item["phases"].Ids.Select(id => item["id"].Text + "." + id)).ToArray();
            Phases = root["handlers"].Items.SelectMany(item => item["phases"].Each(phase => new Phase(phase, item, this))).ToArray();
            Detectors = root["detectors"].Items.Select((item, at) => new Detector(item, at, names)).ToArray();
            Handler[] handlers = root["handlers"].Each(ReadHandler);
            Plans = root["emergency_plans"].Each(plan => new Plan
            {
                Detectors = plan["detectors"].Each(item => Detectors[item.Among(root["detectors"].Ids)]),
                Handlers = plan["handlers"].Each(item => handlers[item.Among(root["handlers"].Ids)]),
            });
            FactionPlans = root["factions"].Each(item => item["emergency_plan"].AmongOrNone(names.Of["plan"]));
            FactionValues = root["factions"].Each(item => Values(item["values"]));
            Stances = root["factions"].Each(item => root["factions"].Ids.Select(id => item["stances"][id].Among(Names.Stances)).ToArray());
            Archetypes = root["archetypes"].Each(item => new Archetype(item, this));
            Idle = new[] { new Lineup(null, this), new Lineup(null, this) };
        }

        public Behavior Behavior(string id) => Behaviors[Names.Code("behavior", id)];

        internal EntityType TypeOf(int index) => types[index + 1];

        internal Dictionary<int, Value> Values(Part part) => part.Names.ToDictionary(
            name => part.Named(name).Among(Names.Of["field"]), name => Names.Cell(Names.Fields[Names.Code("field", name)].Kind, part[name]));

        internal IEnumerable<int> PhasesWithSets(params int[] plans) => plans.Where(plan => plan != Names.None)
            .SelectMany(plan => Plans[plan].Handlers).SelectMany(handler => handler.Phases)
            .Where(phase => Phases[phase].ChangesSets).Concat(new[] { Names.None });

        Handler ReadHandler(Part part)
        {
            string id = part["id"].Text;
            int[] phases = Enumerable.Range(0, Phases.Length).Where(at => Phases[at].Handler == id).ToArray();
            if (phases.Length == 0) throw part["phases"].Fault("is empty");
            return new Handler { Id = id, ChosenWhen = Formula.Optional(part["chosen_when"], Names), Phases = phases };
        }
    }
}
