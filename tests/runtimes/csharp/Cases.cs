// Small games that misuse or strain the runtime. Each case prints what it saw, and test_csharp_calls.py judges that.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading;
using Mindbench;

class Cases
{
    static Config Load(string name) => Config.Load(File.ReadAllText(name + ".json"));
    readonly Runtime runtime = new Runtime(Load("guard"));
    readonly Subject guard, thief;

    static void Main(string[] arguments)
    {
        // Nothing that the runtime reads or writes may depend on the player's language.
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        typeof(Cases).GetMethod(arguments[0]).Invoke(new Cases(), null);
    }

    Cases()
    {
        guard = runtime.Add("guard", "guard", "guard", "guards", position: new Value(0, 0));
        thief = runtime.Add("thief", "thief", faction: "thieves", position: new Value(3, 0.5));
    }

    static void Say(params object[] words) => Console.WriteLine(string.Join(" ", words.Select(word => Convert.ToString(word, CultureInfo.InvariantCulture))));

    static void Try(string what, Action call)
    {
        try { call(); Say(what, "| accepted"); }
        catch (Exception error) { Say(what, "|", error.GetType().Name, error.Message.Split('\n')[0].Trim()); }
    }

    static string Tick(Runtime runtime, int? maxAgents = null)
    {
        List<MindEvent> events = maxAgents == null ? runtime.Think() : runtime.Think(maxAgents.Value);
        runtime.NextTick();
        return string.Join(", ", events.Where(news => news.Kind != EventKind.Fired).Select(news => $"{news.Kind} {news.Name} {news.Target?.Id}"));
    }

    void Chase()
    {
        runtime.Observe(guard, thief);
        Tick(runtime);
    }

    Subject Newcomer(string id)
    {
        runtime.Discard(thief);
        return runtime.Add(id, "thief", faction: "thieves", position: new Value(2, 0));
    }

    public void ChasedNewcomer()
    {
        Chase();
        runtime.Observe(guard, Newcomer("other"));
        Say(runtime.Running(guard, "chase") == thief);
        Say(Tick(runtime));
        Try("interruption", () => runtime.Effects(guard, "chase", thief, "interruption", new List<Effect>()));
    }

    public void Inheritance()
    {
        Subject friend = runtime.Add("friend", "guard", "guard", "guards"), gem = runtime.Add("gem", "gem");
        runtime.Set(gem, "container", "thief");
        runtime.Observe(guard, gem);
        Chase();
        runtime.End(guard, "chase", "no_route");
        Report report = runtime.Report(guard);
        Subject other = Newcomer("thief");
        runtime.Receive(friend, report);
        Say(runtime.Believed(friend, other, "position").IsKnown, runtime.Believed(friend, gem, "container").X, runtime.Believed(guard, gem, "container").X);
        runtime.Observe(friend, gem);
        Say(runtime.Believed(friend, gem, "container").X);
        runtime.Observe(guard, other);
        Tick(runtime);
        Say(runtime.Running(guard, "chase") == other);
    }

    /// <summary>Each call, with the subject in one of its places.</summary>
    Dictionary<string, Action> Uses(Subject it) => new Dictionary<string, Action>
    {
        ["Set"] = () => runtime.Set(it, "health", 1), ["Set a name"] = () => runtime.Set(it, "faction", "guards"),
        ["Remove"] = () => runtime.Remove(it), ["ChangeFaction"] = () => runtime.ChangeFaction(it, "guards"),
        ["Observe it"] = () => runtime.Observe(guard, it), ["Observe"] = () => runtime.Observe(it, guard),
        ["Learn it"] = () => runtime.Learn(guard, it, "health", 1), ["Learn"] = () => runtime.Learn(it, guard, "health", 1),
        ["Miss it"] = () => runtime.Miss(guard, it), ["Miss"] = () => runtime.Miss(it, guard),
        ["Forget it"] = () => runtime.Forget(guard, it), ["Forget"] = () => runtime.Forget(it),
        ["Report it"] = () => runtime.Report(guard, new[] { it }), ["Report"] = () => runtime.Report(it),
        ["Receive"] = () => runtime.Receive(it, runtime.Report(guard)),
        ["Believed it"] = () => runtime.Believed(guard, it, "health"), ["Believed"] = () => runtime.Believed(it, guard, "health"),
        ["End it"] = () => runtime.End(guard, "call_it_in", "refused", it), ["End"] = () => runtime.End(it, "chase"),
        ["ReplaceTarget"] = () => runtime.ReplaceTarget(guard, guard, it), ["HeadStart"] = () => runtime.HeadStart(it, "chase"),
        ["GiveKey"] = () => runtime.GiveKey(it, "alert"), ["TakeKey"] = () => runtime.TakeKey(it, "alert"),
        ["Effects it"] = () => runtime.Effects(guard, "chase", it, "start", new List<Effect>()),
        ["Effects"] = () => runtime.Effects(it, "chase", guard, "start", new List<Effect>()),
        ["Operand it"] = () => runtime.Operand(guard, "chase", it, 0, "place"), ["Operand"] = () => runtime.Operand(it, "chase", guard, 0, "place"),
        ["Text"] = () => runtime.Text(guard, "search", it, 0), ["Refusal"] = () => runtime.Refusal(it, guard, way: Way.Forced),
        ["Running"] = () => runtime.Running(it, "chase"), ["HoldsKey"] = () => runtime.HoldsKey(it, "alert"), ["Phase"] = () => runtime.Phase(it),
        ["Watch"] = () => runtime.Watch(it), ["Explain"] = () => runtime.Explain(it),
    };

    public void Discarded()
    {
        Newcomer("other");
        foreach (var use in Uses(thief)) Try(use.Key, use.Value);
    }

    public void Foreign()
    {
        foreach (var use in Uses(Runtime.Restore(runtime.Config, runtime.Save())["thief"])) Try(use.Key, use.Value);
    }

    public void WrongValues()
    {
        Chase();
        var effects = new List<Effect>();
        runtime.Effects(guard, "call_it_in", thief, "fired", effects);
        string before = runtime.Save();
        Value flag = true;
        Try("position", () => runtime.Set(guard, "position", true));
        Try("home", () => runtime.Set(guard, "home", 3));
        Try("position", () => runtime.Set(guard, "position", "thief"));
        Try("position", () => runtime.Add("late", position: flag));
        Try("faction", () => runtime.Set(guard, "faction", 57));
        Try("faction", () => runtime.Set(guard, "faction", 0));
        Try("faction", () => runtime.Set(guard, "faction", 1.5));
        Try("faction", () => runtime.Set(guard, "faction", flag));
        Try("type", () => runtime.Set(guard, "type", -7));
        Try("container", () => runtime.Set(guard, "container", 1e18));
        Try("patrol_route", () => runtime.Set(guard, "patrol_route", 0));
        Try("health", () => runtime.Set(guard, "health", new Value(1, 2)));
        Try("caught", () => runtime.Set(guard, "caught", 2));
        Try("faction", () => runtime.Learn(guard, thief, "faction", 57));
        Try("position", () => runtime.Observe(guard, thief, perceived: new Dictionary<string, Value> { ["position"] = flag }));
        Try("postion", () => runtime.Observe(guard, thief, perceived: new Dictionary<string, Value> { ["postion"] = new Value(1, 2) }));
        Try("confidence", () => runtime.Observe(guard, thief, double.NaN));
        Try("holds for", () => runtime.Observe(guard, thief, holdsFor: -1));
        Try("sense", () => runtime.Observe(guard, thief, sense: (Sense)9));
        Try("tribute", () => runtime.AddTribute("guards", "thieves", double.NaN));
        Try("domian", () => runtime.Add("late", fittings: new Dictionary<string, string> { ["domian"] = "inventory" }));
        Try("offset", () => runtime.Add("late", thinkOffset: -1));
        Try("maxAgents", () => runtime.Think(-1));
        Try("plaec", () => runtime.Operand(guard, "chase", thief, 0, "plaec"));
        Try("amuont", () => Say(effects[0]["amuont"]));
        Try("step 4", () => runtime.Operand(guard, "chase", thief, 4, "place"));
        Try("no_rout", () => runtime.End(guard, "chase", "no_rout"));
        Try("57", () => runtime.NameOf("faction", 57));
        Try("57", () => runtime.EntityOf(57));
        Try("spot", () => runtime.Refusal(thief, guard, way: Way.Forced, spot: flag));
        Try("knower", () => runtime.Observe(null, thief));
        Try("place", () => runtime.Observe(guard, runtime.PlaceAt(new Value(1, 2))));
        Try("world:", () => runtime.Discard(runtime["world:"]));
        Say(runtime.Save() == before);
    }

    public void RightValues()
    {
        runtime.Set(guard, "position", Value.Unknown);
        runtime.Set(guard, "home", double.NaN);
        runtime.Set(guard, "caught", 1);
        runtime.Set(guard, "loot", true);
        runtime.Set(guard, "faction", runtime.ValueOf("faction", "thieves"));
        runtime.Set(guard, "container", null);
        Tick(runtime);
        Say(runtime.Believed(guard, guard, "caught").Equals((Value)true), runtime.NameOf("faction", runtime.Believed(guard, guard, "faction")));
        Say(runtime.Operand(guard, "chase", thief, 0, "duration").IsKnown, runtime.Operand(guard, "chase", thief, 0, "requires").IsKnown);
    }

    public void LaterReport()
    {
        runtime.Add("friend", "guard", "guard", "guards");
        Runtime earlier = Runtime.Restore(runtime.Config, runtime.Save());
        for (int tick = 0; tick < 9; tick++) Chase();
        Report report = runtime.Report(guard);
        foreach (Report each in new[] { report, earlier.RestoreReport(runtime.SaveReport(report)) })
            Try("Receive", () => earlier.Receive(earlier["friend"], each));
        Say(earlier.Believed(earlier["friend"], earlier["thief"], "position").IsKnown);
    }

    public void NewType()
    {
        Subject gem = runtime.Add("gem", "gem", position: new Value(1, 1));
        runtime.Observe(guard, gem);
        runtime.Observe(guard, thief);
        Tick(runtime);
        runtime.Set(gem, "type", "thief");
        runtime.Set(thief, "type", "gem");
        while (runtime.Tick < 300 && runtime.Believed(guard, gem, "position").IsKnown) Tick(runtime);
        Say(runtime.Tick - 1, runtime.Believed(guard, thief, "position").IsKnown);
    }

    public void Threads()
    {
        Subject[] guards = Enumerable.Range(0, 4).Select(at => runtime.Add("g" + at, "guard", "guard", "guards")).ToArray();
        for (int at = 0; at < guards.Length; at++) runtime.Learn(guards[at], thief, "position", new Value(at, 0));
        int wrong = 0;
        Thread[] threads = guards.Select((own, at) => new Thread(() =>
        {
            for (int round = 0; round < 100000; round++)
                if (runtime.Believed(own, thief, "position").X != at || runtime.Operand(own, "check_last_sighting", thief, 0, "place").X != at) Interlocked.Increment(ref wrong);
        })).ToArray();
        foreach (Thread thread in threads) thread.Start();
        foreach (Thread thread in threads) thread.Join();
        Say(wrong);
    }

    class Unrelated : Game { public bool LineOfSight(float a, float b) => true; }
    class Hiding : Game { public new bool LineOfSight(Subject agent, bool truly, Value start, Value end) => true; }
    class Seeing : Game { public override bool LineOfSight(Subject agent, bool truly, Value start, Value end) => true; }
    class Heir : Seeing { }

    public void Overloads()
    {
        foreach (Game game in new Game[] { new Unrelated(), new Hiding(), new Seeing(), new Heir() }) Try(game.GetType().Name, () => new Runtime(Load("all"), game));
    }

    public void Reloading()
    {
        Subject friend = runtime.Add("friend", "guard", "guard", "guards"), side = runtime["faction:thieves"];
        guard.Tag = "mine";
        Chase();
        Report report = runtime.Report(guard);
        Try("Reload", () => runtime.Reload(Load("all")));
        Say(runtime.Running(guard, "chase") == thief);
        Say(runtime.Reload(Load("patched")).ToArray<object>());
        Say(runtime["guard"] == guard, guard.Tag, runtime.Believed(guard, thief, "position").Y);
        runtime.End(guard, "chase");
        runtime.Receive(friend, report);
        Say(runtime.Believed(friend, thief, "position").Y);
        Say(Tick(runtime));
        Try("Phase", () => runtime.Phase(side));
    }

    /// <summary>Each given line is a save. One that is accepted must then play and save.</summary>
    public void Restoring()
    {
        Config config = Load("saved");
        foreach (string saved in File.ReadLines("given.txt"))
            Try("Restore", () =>
            {
                Runtime restored = Runtime.Restore(config, saved);
                restored.NextTick();
                Tick(restored);
                Runtime.Restore(config, restored.Save());
            });
    }

    public void SteadyPlay()
    {
        Subject[] crowd = Enumerable.Range(0, 20).Select(at => runtime.Add("g" + at, "guard", "guard", "guards", thinkOffset: at % 2)).ToArray();
        long before = 0;
        for (int tick = 0; tick < 200; tick++)
        {
            if (tick == 100) before = GC.GetAllocatedBytesForCurrentThread();
            runtime.Set(thief, "position", new Value(tick % 7, 0));
            foreach (Subject each in crowd)
            {
                if (tick % 20 == 0) runtime.Observe(each, thief, holdsFor: 0.5);
                if (tick % 20 == 10) runtime.End(each, "chase", "no_route");
                if (tick % 20 == 15) runtime.Forget(each);
            }
            runtime.Think(7);
            runtime.NextTick();
        }
        long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
        Say(allocated);
    }
}
