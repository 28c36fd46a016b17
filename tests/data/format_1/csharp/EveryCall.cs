// A game that uses all that the first release's C# runtime made public, and prints what it is told.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Mindbench;

class Level : Game
{
    public override bool LineOfSight(Subject agent, bool truly, Value start, Value end) => start.DistanceTo(end) < 9;
    public override double PathLength(Subject agent, bool truly, Value start, Value end) => 2 * start.DistanceTo(end);
    public override bool CanStand(Subject agent, bool truly, Value point) => point.X >= 0;
    public override string TerrainAt(Subject agent, bool truly, Value point) => "";
    public override double HeightAt(Subject agent, bool truly, Value point) => point.Y;
    public override Value NearestUnexplored(Subject agent, bool truly, Value point) => Value.Unknown;
    public override double Explored(Subject agent, bool truly) => 0.5;

    public override void Apply(IReadOnlyList<Effect> effects)
    {
        foreach (Effect effect in effects) EveryCall.Show(effect);
    }
}

static class EveryCall
{
    static Config Load(string name) => Config.Load(json: File.ReadAllText(name + ".json"));

    static string Word(object word)
    {
        if (word is Value value) return value.IsKnown ? $"({Word(value.X)}, {Word(value.Y)})" : "unknown";
        if (word is double number) return Math.Round(number, 6).ToString("0.######", CultureInfo.InvariantCulture);
        return (word as Subject)?.Id ?? word?.ToString() ?? "null";
    }

    static void Say(params object[] words) => Console.Write(string.Join(" ", words.Select(Word)) + "\n");

    public static void Show(Effect effect) =>
        Say(effect.Kind, effect.Actor, effect.Recipient, effect.Property, effect["value"], effect["place"], effect.Settings["when"].Text);

    static void Play(Runtime runtime, int ticks)
    {
        Func<List<MindEvent>> think = runtime.Think;
        for (int tick = 0; tick < ticks; tick++)
        {
            foreach (MindEvent news in think()) Say(runtime.Tick, news.Kind, news.Agent, news.Name, news.Target, news.Detail);
            runtime.NextTick();
        }
    }

    // Unity keeps a field of such a type as its number.
    static void Numbers(params Enum[] members) => Say(members.Select(member => (object)$"{member}={member:D}").ToArray());

    static void Refused<T>(Action call) where T : Exception
    {
        try { call(); Say("accepted"); }
        catch (T) { Say("refused with", typeof(T).Name); }
    }

    static void Main()
    {
        Reading();
        Knowing();
        Acting();
        Diplomacy();
        Hosts();
    }

    static void Reading()
    {
        Config config = Load("heist");
        Behavior search = config.Behavior(id: "search");
        Say(search.Id, search.Mode, search.Payload, config.Root["format"].Number <= Config.Format);
        foreach (Step step in search.Steps) Say(step.Kind, step.Settings.Has("duration"));
        Part part = Part.Parse(text: "{\"list\": [{\"id\": \"b\"}], \"words\": [\"b\"], \"flag\": true, \"nothing\": null}");
        string[] known = { "a", "b" };
        Part word = part["words"].Items[0];
        Say(part.Names.Count(), part["list"].Ids[0], part["flag"].Flag, part["nothing"].IsNull, part["nothing"].NumberOrNaN, word.Data);
        Say(word.Among(known), part["nothing"].AmongOrNone(known), part["words"].AllAmong(known)[0], word.OneOf("b"), part["words"].Each(each => each.Text)[0]);
        Refused<ConfigException>(() => { throw new Part(data: 1.0, place: "mine").Fault("is odd"); });
        Refused<ConfigException>(() => Config.Load("{}"));
        Refused<ConfigException>(() => new Runtime(config));
        Say(new ConfigException("mine").Message);
        Numbers(Cycle.Update, Cycle.Fixed);
        Numbers(Domain.Nothing, Domain.OpenContainer, Domain.ClosedContainer, Domain.Inventory);
        Numbers(Sense.Self, Sense.Sight, Sense.Hearing, Sense.Experience, Sense.Start, Sense.Planted);
        Numbers(Way.Actor, Way.Simulation, Way.Into, Way.Forced, Way.Walk);
        Numbers(Bars.None, Bars.Disabled, Bars.Cooldown, Bars.Retry, Bars.Lock, Bars.Threshold, Bars.Busy, Bars.Rank, Bars.Limit);
        Numbers(EventKind.Started, EventKind.Stopped, EventKind.Fired, EventKind.Stalled, EventKind.Emergency, EventKind.Phase,
            EventKind.Recovered, EventKind.Resigned, EventKind.Answered);
    }

    static void Knowing()
    {
        var runtime = new Runtime(config: Load("heist"), game: new Level(), hosts: null, tickLength: 0.1, seed: 7);
        Subject guard = runtime.Add(id: "guard", type: "guard", faction: "guards", archetype: "guard", position: new Value(x: 0, y: 0));
        Subject friend = runtime.Add("friend", "guard", "guard", "guards", null, null, new Value(0, 5));
        Subject thief = runtime.Add("thief", "thief", faction: "thieves", position: new Value(3, 4));
        Subject noise = runtime.Add("noise", "noise", expires: 2, position: new Value(8, 8));
        guard.Tag = "mine";
        runtime.Set(subject: guard, field: "patrol_route", name: "round");
        runtime.Set(subject: thief, field: "caught", value: false);
        runtime.Observe(knower: guard, subject: thief, confidence: 0.9, sense: Sense.Sight, perceived: new Dictionary<string, Value> { ["position"] = new Value(3, 5) });
        runtime.Observe(guard, noise, 0.5, Sense.Hearing);
        runtime.Learn(knower: guard, subject: thief, field: "loot", value: 2, age: 0, confidence: 0.5);
        Play(runtime, 1);
        Say(runtime["guard"].Tag, runtime.NameOf(type: "route", value: runtime.Believed(guard, guard, "patrol_route")), runtime.EntityOf(runtime.ValueOf(type: "entity", name: "thief")));
        Report report = runtime.Report(sender: guard, about: new[] { thief }, kinds: new[] { "contacts" });
        runtime.Receive(friend, new Report());
        runtime.Receive(listener: friend, report: report);
        Say(runtime.Believed(knower: friend, subject: thief, field: "position"), runtime.Believed(friend, thief, "loot"), runtime.Believed(guard, noise, "position"));
        Play(runtime, 2);
        runtime.Miss(knower: guard, subject: thief);
        runtime.Forget(knower: friend, subject: thief);
        Say(runtime.Believed(guard, thief, "missing"), runtime.Believed(friend, thief, "position"), runtime.Believed(guard, noise, "position"));
        Play(runtime, 2);
        runtime.Forget(guard);
        runtime.Remove(entity: noise);
        runtime.Discard(entity: noise);
        runtime.Discard(noise);
        Refused<ArgumentException>(() => Say(runtime["noise"]));
        Refused<ArgumentException>(() => runtime.Add("guard"));
        Refused<ArgumentException>(() => runtime.Set(guard, "helth", 1));
        Play(runtime, 2);
    }

    static void Acting()
    {
        var runtime = new Runtime(Load("heist"), new Level()) { Debug = true };
        Subject guard = runtime.Add("guard", "guard", "guard", "guards", position: new Value(0, 0));
        Subject thief = runtime.Add("thief", "thief", "thief", "thieves", position: new Value(3, 4));
        Subject gem = runtime.Add("gem", "gem", position: new Value(3, 4));
        Subject box = runtime.Add("box", fittings: new Dictionary<string, string> { ["domain"] = "open_container" }, position: new Value(3, 4));
        runtime.Observe(guard, thief);
        runtime.Observe(thief, gem);
        Play(runtime, 1);
        foreach (Context context in runtime.Breakdown.Where(each => each.Agent == guard && each.Target == thief))
        {
            Say(context.Behavior.Id, context.Cycle, context.Score, context.BlockedBy);
            foreach (Reading reading in context.Considerations) Say("   ", reading.Raw, reading.Normalized, reading.Response, reading.Compensated);
        }
        runtime.Debug = !runtime.Debug;
        var effects = new List<Effect>();
        runtime.Effects(agent: guard, behavior: "chase", target: thief, when: "completion", found: effects, step: null);
        runtime.Effects(guard, "chase", thief, "start", effects, 0);
        effects.ForEach(Show);
        foreach (Effect effect in effects) runtime.Set(effect.Recipient, effect.Property, effect["value"]);
        Say(runtime.Operand(agent: guard, behavior: "chase", target: thief, step: 0, name: "place"), runtime.Operand(guard, "chase", thief, 0, "duration"));
        Refusal refusal = runtime.Refusal(thing: gem, destination: guard, mover: thief, amount: 1, way: Way.Actor, point: null);
        Say(refusal.IsAllowed, refusal.Check, refusal.Message != null, runtime.Refusal(gem, box, way: Way.Forced).IsAllowed);
        runtime.GiveKey(agent: thief, key: "alert", cycle: Cycle.Update);
        runtime.TakeKey(agent: guard, key: "alert");
        Say(runtime.HoldsKey(agent: thief, key: "alert"), runtime.HoldsKey(guard, "alert"), runtime.Running(agent: guard, behavior: "chase"));
        runtime.End(agent: guard, behavior: "chase", failure: "no_route", target: thief);
        runtime.End(thief, "steal");
        Play(runtime, 2);
        runtime.Set(guard, "health", 10);
        Play(runtime, 2);
        Say(runtime.Phase(owner: guard));
        runtime.Think();
        Refused<InvalidOperationException>(() => runtime.Think());
    }

    static void Diplomacy()
    {
        var runtime = new Runtime(Load("last-stand"), new Level(), tickLength: 1);
        runtime.TakePart(faction: "highlands");
        runtime.TakePart("league");
        runtime.SetStance(holder: "league", toward: "highlands", stance: "ally");
        runtime.AddTribute(giver: "league", receiver: "highlands", amount: 5);
        runtime.Ask(request: "resources", asker: "highlands", asked: "league");
        Play(runtime, 60);
        Say(runtime.Phase(runtime["faction:highlands"]), runtime["world:"], runtime.Config.Root["requests"].Ids.Length);
    }

    static void Hosts()
    {
        HostFunction isBig = arguments => arguments[0].X > 2;
        var runtime = new Runtime(Load("every-kind"), new Level(), new Dictionary<string, HostFunction> { ["is_big"] = isBig });
        foreach (string archetype in new[] { "arithmetic", "logic", "map" }) runtime.Add(archetype, archetype: archetype, faction: "red", position: new Value(1, 2));
        Play(runtime, 1);
    }
}
