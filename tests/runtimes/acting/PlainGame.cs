// The twin of plain_game.py. It reads a list of plays, and writes a list of reports for each.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Mindbench;
using Mindbench.Internal;
using JsonObject = System.Collections.Generic.Dictionary<string, object>;

sealed class PlainGame : Game
{
    readonly Part play;
    readonly Config config;
    readonly List<string> happenings = new List<string>();
    Part[] answers = new Part[0];
    Queue<string> newStacks;
    Runtime runtime;
    MindActor actor;

    static void Main(string[] arguments)
    {
        // A decimal comma must not get into an id or a save.
        var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        culture.NumberFormat.NumberDecimalSeparator = ",";
        CultureInfo.CurrentCulture = culture;
        Console.WriteLine(new PartWriter().Data(Part.Parse(File.ReadAllText(arguments[0])).Each(Perform)));
    }

    static bool IsRefusal(Exception error) =>
        error is ConfigException || error is MindSaveException || error is ArgumentException || error is InvalidOperationException;

    static List<object> Perform(Part play)
    {
        var reports = new List<object>();
        PlainGame game;
        try { game = new PlainGame(play); }
        catch (Exception error) when (IsRefusal(error)) { return new List<object> { new JsonObject { ["error"] = error.Message } }; }
        foreach (Part script in play["ticks"].Items)
        {
            try { reports.Add(game.Tick(script)); }
            catch (Exception error) when (IsRefusal(error))
            {
                reports.Add(new JsonObject { ["error"] = error.Message });
                if (!play.Has("goes_on")) break;
            }
        }
        return reports;
    }

    PlainGame(Part play)
    {
        this.play = play;
        config = new Config(new Part(play["config"].Data));
        if (play.Has("saved")) TakeUp(Runtime.Restore(config, play["saved"].Text, this));
        else TakeUp(new Runtime(config, this, null, play["tick_length"].Number, (ulong)play["seed"].Number));
    }

    void TakeUp(Runtime fresh)
    {
        var routes = play["routes"].Names.ToDictionary(name => name, name => play["routes"][name].Each(point => Encoded("point", point.Data)));
        var hooks = new MindHooks
        {
            Walk = Walk,
            Face = (agent, heading) => runtime.Set(agent, "heading", heading),
            Route = name => routes.ContainsKey(name) ? routes[name] : null,
            Say = line => Note("said", line.Speaker.Id, line.Text, line.To, line.Listener?.Id),
            Spawn = spawn => Note("spawned", spawn.Maker.Id, spawn.Entity.Id),
            Move = Move,
            Failed = (agent, behavior, reason) => Note("failed", agent.Id, behavior, reason),
            Stop = agent => NoteExtra("stopped", agent.Id),
            Destroy = entity => NoteExtra("destroyed", entity.Id),
            Station = (agent, isStationed) => NoteExtra(isStationed ? "stationed" : "deployed", agent.Id),
            Changed = (subject, field) => NoteExtra("changed", subject.Id, field),
        };
        foreach (Part name in play.ItemsOf("lacking"))
            typeof(MindHooks).GetFields().First(field => field.Name.ToLowerInvariant() == name.Text).SetValue(hooks, null);
        runtime = fresh;
        actor = new MindActor(runtime, hooks);
    }

    // As the workbench answered, since the map is the game's own.
    object Answer(string query, Subject agent, bool truly, Value? point = null) => answers.Select(each => (List<object>)each.Data)
        .FirstOrDefault(each => query.Equals(each[0]) && agent.Id.Equals(each[1]) && truly.Equals(each[2])
            && (point == null || Encoded("point", each[3]).DistanceTo(point.Value) < 1e-7))?.Last();

    public override bool LineOfSight(Subject agent, bool truly, Value start, Value end) => !play.Has("walled");
    public override bool CanStand(Subject agent, bool truly, Value point) => !false.Equals(Answer("can_stand", agent, truly, point));
    public override double HeightAt(Subject agent, bool truly, Value point) => 0;
    public override double PathLength(Subject agent, bool truly, Value start, Value end) => start.DistanceTo(end);
    public override Value NearestUnexplored(Subject agent, bool truly, Value point) => Encoded("point", Answer("nearest_unexplored", agent, truly, point));
    public override double Explored(Subject agent, bool truly) => Encoded("number", Answer("explored", agent, truly)).X;

    void Note(params string[] words)
    {
        string text = string.Join(" ", words.Select(word => word ?? ""));
        happenings.Add(text);
        foreach (Part call in play.Optional("reactions")?.ItemsOf(text) ?? new Part[0]) Follow(call);
    }

    void NoteExtra(params string[] words)
    {
        if (play.Has("notes_all")) Note(words);
    }

    string Walk(MindWalk walk)
    {
        string answer = play.Optional("walk_answers")?.Optional(walk.Agent.Id)?.Text;
        if (answer == null)
        {
            runtime.Set(walk.Agent, "position", walk.Straight);
            runtime.Set(walk.Agent, "heading", walk.Heading);
        }
        NoteExtra("walked", walk.Agent.Id);
        return answer;
    }

    Subject Move(MindMove move)
    {
        string type = runtime.NameOf("type", actor.Value(move.Thing, "type"));
        double left = actor.Value(move.Thing, "amount").X - move.Amount;
        Subject landed = runtime.State.Subjects.Find(each => each != move.Thing && each.Exists && each.Type == move.Thing.Type
            && move.Destination != null && runtime.EntityOf(actor.Value(each, "container")) == move.Destination);
        if (landed != null && play["stacks"].Items.Any(each => each.Text == type)) runtime.Set(landed, "amount", actor.Value(landed, "amount").X + move.Amount);
        else
        {
            landed = left > 0 ? runtime.Add(newStacks.Dequeue(), type, position: actor.Value(move.Thing, "home")) : move.Thing;
            runtime.Set(landed, "amount", move.Amount);
            runtime.Set(landed, "container", move.Destination?.Id);
            runtime.Set(landed, "position", move.Point.IsKnown ? move.Point : actor.Value(move.Destination, "position"));
        }
        if (left > 0) runtime.Set(move.Thing, "amount", left);
        else if (landed != move.Thing) runtime.Remove(move.Thing);
        NoteExtra("moved", move.Thing.Id);
        return landed;
    }

    Value Encoded(string type, object data)
    {
        if (data is List<object> point) return new Value((double)point[0], (double)point[1]);
        if (data is bool) return (bool)data;
        if (data is double) return (double)data;
        return data == null && (type == "point" || type == "number" || type == "boolean") ? Value.Unknown : runtime.ValueOf(type, (string)data);
    }

    object Decoded(string type, Value value)
    {
        if (!value.IsKnown) return null;
        if (type == "point") return new[] { value.X, value.Y };
        return type == "number" ? value.X : type == "boolean" ? value.X != 0 : (object)runtime.NameOf(type, value);
    }

    Field[] Fields => runtime.Config.Names.Fields;
    Value OfField(string field, Part value) => Encoded(Fields[runtime.Config.Names.FieldCode(field)].Kind, value.Data);

    void Follow(Part call)
    {
        Func<string, string> text = name => call.Optional(name)?.Text;
        Func<string, Subject> who = name => call.Has(name) ? runtime[text(name)] : null;
        switch (text("do"))
        {
            case "add":
                var fittings = call.Optional("fittings")?.Names.ToDictionary(name => name, name => (string)call["fittings"][name].Data);
                Value position = Encoded("point", call.Optional("position")?.Data);
                runtime.Add(text("entity"), text("type"), text("archetype"), text("faction"), (int?)call.Optional("expires")?.Number, fittings, position);
                break;
            case "set":
                foreach (string field in call["values"].Names) runtime.Set(who("subject"), field, OfField(field, call["values"][field]));
                break;
            case "observe":
                foreach (Part[] look in call["looks"].Each(each => each.Items))
                {
                    var perceived = look[3].IsNull ? null : look[3].Names.ToDictionary(field => field, field => OfField(field, look[3][field]));
                    runtime.Observe(runtime[look[0].Text], runtime[look[1].Text], look[2].Number, (Sense)call["sense"].Among(Names.Senses), perceived);
                }
                break;
            case "plant":
                foreach (Part[] group in call["facts"].Each(each => each.Items))
                    foreach (string field in group[0].Names)
                    {
                        double age = (runtime.Tick - group[1].Number) * runtime.TickLength;
                        runtime.Learn(who("knower"), who("subject"), field, OfField(field, group[0][field]), age, group[2].Number);
                    }
                break;
            case "learn":
                Value value = OfField(text("field"), call["value"]);
                runtime.Learn(who("knower"), who("subject"), text("field"), value, call.Optional("age")?.Number ?? 0, call.Optional("confidence")?.Number ?? 1);
                break;
            case "reload":
                foreach (string sentence in runtime.Reload(call.Has("config") ? new Config(new Part(call["config"].Data)) : config)) Note(sentence);
                break;
            case "restore": TakeUp(Runtime.Restore(config, runtime.Save(), this)); break;
            case "receive": runtime.Receive(who("listener"), runtime.RestoreReport(text("report"))); break;
            case "save": runtime.Save(); break;
            case "tick": actor.Tick(); break;
            case "second_actor": new MindActor(runtime); break;
            case "step": Note("step", actor.Step(who("agent"), text("behavior"))?.ToString() ?? "none"); break;
            case "miss": runtime.Miss(who("knower"), who("subject")); break;
            case "forget": runtime.Forget(who("knower"), who("subject")); break;
            case "remove": runtime.Remove(who("entity")); break;
            case "discard": runtime.Discard(who("entity")); break;
            case "end": runtime.End(who("agent"), text("behavior"), text("failure")); break;
            case "set_name": who("entity").Name = text("name"); break;
            case "take_part": runtime.TakePart(text("faction")); break;
            case "set_stance": runtime.SetStance(text("holder"), text("toward"), text("stance")); break;
            case "give_key": runtime.GiveKey(who("agent"), text("key")); break;
            default: throw new NotSupportedException(text("do"));
        }
    }

    JsonObject Tick(Part script)
    {
        happenings.Clear();
        answers = script["answers"].Items;
        newStacks = new Queue<string>(script.ItemsOf("new_stacks").Select(each => each.Text));
        var report = new JsonObject();
        if (script.Has("saves")) report["save"] = runtime.Save();
        foreach (Part call in script["calls"].Items) Follow(call);
        foreach (MindEvent news in script.Has("max_agents") ? actor.Tick((int)script["max_agents"].Number) : actor.Tick())
        {
            if (news.Kind != EventKind.Stopped) Note(news.Kind.ToString().ToLowerInvariant(), news.Agent.Id, news.Name, news.Target?.Id, news.Detail);
            else if (news.Detail == "completed") Note("completed", news.Agent.Id, news.Name);
        }
        List<Subject> present = runtime.State.Subjects.FindAll(each => each.Exists);
        foreach (Subject subject in present)
        {
            Subject container = runtime.EntityOf(actor.Value(subject, "container"));
            if (container != null) runtime.Set(subject, "position", actor.Value(container, "position"));
            foreach (Behavior behavior in runtime.Config.Behaviors.Where(each => runtime.Running(subject, each.Id) != null))
                Note("running", subject.Id, behavior.Id, runtime.Running(subject, behavior.Id).Id);
        }
        report["happenings"] = happenings.OrderBy(each => each, StringComparer.Ordinal).ToArray();
        report["values"] = present.ToDictionary(each => each.Id, ValuesOf);
        report["beliefs"] = script["beliefs"].Each(pair => pair.Each(id => runtime[id.Text])).ToDictionary(pair => $"{pair[0].Id} {pair[1].Id}", BeliefsOf);
        return report;
    }

    JsonObject ValuesOf(Subject subject) => Fields
        .Where(field => field.Owner == runtime.State.OwnerKind(subject) && field.Id != "seen" && field.Id != "missing" && field.Id != "gone")
        .ToDictionary(field => field.Id, field => Decoded(field.Kind, actor.Value(subject, field.Id)));

    JsonObject BeliefsOf(Subject[] pair) => Fields.Where(field => field.Owner == "entity" && field.Id != "seen")
        .ToDictionary(field => field.Id, field => Decoded(field.Kind, runtime.Believed(pair[0], pair[1], field.Id)));
}
