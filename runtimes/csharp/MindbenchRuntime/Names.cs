namespace Mindbench.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    sealed class Field
    {
        public const int Seen = 0, Position = 1, Heading = 2, Radius = 3, Type = 4, Faction = 5, ReservedBy = 6, Container = 7;
        public const int Amount = 8, Closed = 9, Home = 10, Stationed = 11, Missing = 12, Gone = 13;

        public string Id, Kind, Owner = "entity";
        public bool IsPublic, IsVisible, IsFixed, IsOwn;
        public double ConfidenceNeeded;
        public int Knowledge = -1;
    }

    /// <summary>The numbers that stand for a config's fields and names.</summary>
    sealed class Names
    {
        public const int None = -1, Never = -(1 << 30), Forever = 1 << 30;
        public static readonly string[] Cycles = { "update", "fixed" };
        public static readonly string[] Stances = { "neutral", "ally", "enemy" };
        public static readonly string[] Answers = { "not_asked", "pending", "accepted", "refused", "expired" };
        public static readonly string[] Domains = { "nothing", "open_container", "closed_container", "inventory" };
        public static readonly string[] Constraints = { "mover_constraint", "move_constraint", "contain_constraint", "destination_constraint" };
        public static readonly string[] Failures =
        {
            "nothing", "not_there", "no_route", "unknown_place", "reserved", "not_enough", "requirement", "timed_out",
            "target_gone", "child_failed", "cannot_start", "no_headquarters", "refused", "stuck", "cornered",
        };
        const string BuiltIn = "seen:boolean position:point heading:number radius:number type:type faction:faction reserved_by:entity "
            + "container:entity amount:number closed:boolean home:point stationed:boolean missing:boolean gone:boolean";
        const string Lists = "type:types behavior:behaviors key:keys terrain:terrain_types request:requests knowledge:knowledge_types "
            + "constraint:constraints archetype:archetypes host:host_functions plan:emergency_plans";

        public readonly Dictionary<string, string[]> Of;
        /// <summary>What people call each, in the same order.</summary>
        public readonly Dictionary<string, string[]> Labels;
        public readonly Field[] Fields;

        static IEnumerable<string[]> Pairs(string text) => text.Split(' ').Select(pair => pair.Split(':'));

        static string Label(Part item) => item.Has("name") && item["name"].Text != "" ? item["name"].Text : item["id"].Text;

        public Names(Part root)
        {
            Of = Pairs(Lists).ToDictionary(pair => pair[0], pair => root[pair[1]].Ids);
            Of["stance"] = Stances;
            Of["failure"] = Failures;
            Of["answer"] = Answers;
            // The world is subject 0, so a faction's number is its subject's.
            Of["faction"] = new[] { "" }.Concat(root["factions"].Ids).ToArray();
            Labels = Pairs(Lists).ToDictionary(pair => pair[0], pair => root[pair[1]].Each(Label));
            Labels["faction"] = new[] { "World" }.Concat(root["factions"].Each(Label)).ToArray();
            Fields = Pairs(BuiltIn).Select((pair, at) => new Field
            {
                Id = pair[0], Kind = pair[1], IsOwn = at < Field.Missing,
                IsVisible = at < Field.Home || at == Field.Stationed, IsFixed = at == Field.Type || at == Field.Radius,
            }).Concat(root["properties"].Each(Property)).ToArray();
            Of["field"] = Fields.Select(field => field.Id).ToArray();
        }

        Field Property(Part part)
        {
            string kind = part["kind"].OneOf("number", "boolean", "enumeration", "point", "faction", "entity", "route");
            string owner = part["owner"].OneOf("entity", "faction", "world");
            if (kind == "enumeration") Of[kind = "option:" + part["id"].Text] = part["options"].Each(option => option.Text);
            return new Field
            {
                Id = part["id"].Text, Kind = kind, Owner = owner, IsOwn = owner == "entity",
                IsPublic = part["public"].Flag && owner != "entity", IsVisible = part["visible"].Flag, IsFixed = part["fixed"].Flag,
                ConfidenceNeeded = part["confidence_needed"].Number, Knowledge = part["knowledge"].AmongOrNone(Of["knowledge"]),
            };
        }

        /// <summary>A value that the config writes out.</summary>
        public Value Cell(string kind, Part part)
        {
            if (part.IsNull) return kind == "point" ? Value.Unknown : (Value)None;
            if (kind == "number") return part.Number;
            if (kind == "boolean") return part.Flag;
            if (kind != "point") return part.Among(Of.ContainsKey(kind) ? Of[kind] : new string[0]);
            if (part.Items.Length != 2) throw part.Fault("is not a point");
            return new Value(part.Items[0].Number, part.Items[1].Number);
        }

        /// <summary>For names that the game passes in.</summary>
        public int Code(string kind, string name)
        {
            if (!Of.TryGetValue(kind, out string[] names)) throw new ArgumentException($"A {kind} has no names, so it cannot be '{name}'.");
            for (int at = 0; at < names.Length; at++)
                if (names[at] == name) return at;
            throw new ArgumentException($"The config has no {kind} '{name}'.");
        }
    }
}
