// Plays the workbench's test vectors. Compile it together with the runtime:
//     mcs -out:check.exe Conformance.cs MindbenchRuntime/*.cs
//     mono check.exe [--twice] VECTORS [CONFIG]
using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using Mindbench;
using Mindbench.Internal;

sealed class Mismatch : Exception
{
    public Mismatch(string message) : base(message) { }
}

/// <summary>Stands in for the game, with the answers that the workbench's world gave.</summary>
sealed class Replay : Game
{
    const double Tolerance = 1e-9;
    readonly IEnumerator<string> lines;
    readonly Runtime runtime;
    readonly Names names;
    readonly double ticks;
    readonly Stopwatch thinking = new Stopwatch();
    ILookup<string, List<object>> answers;
    List<MindEvent> events = new List<MindEvent>();
    bool isThinking;
    long checks, decisions, allocated, lastAllocatingTick;

    static int Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        try
        {
            // For timing: the second time, everything is already compiled to machine code.
            bool[] modes = arguments.Contains("--twice") ? new[] { true, false, true, false } : new[] { true, false };
            arguments = arguments.Where(each => each != "--twice").ToArray();
            if (arguments.Length < 1 || arguments.Length > 2) throw new ArgumentException("Give the vectors, and perhaps a config.");
            Config config = arguments.Length == 2 ? Config.Load(File.ReadAllText(arguments[1])) : null;
            foreach (bool debug in modes)
                Console.WriteLine(new Replay(File.ReadLines(arguments[0]), debug, config).Play());
            return 0;
        }
        catch (Exception error)
        {
            Console.Error.WriteLine(error is Mismatch ? error.Message : "The vectors cannot be played: " + error.Message);
            return error is Mismatch ? 1 : 2;
        }
    }

    Replay(IEnumerable<string> text, bool debug, Config config)
    {
        lines = text.GetEnumerator();
        Part header = Next();
        if (header == null || !header.Has("kind") || header["kind"].Text != "mindbench-vectors" || header["format"].Number != 1)
            throw new FormatException("These are not Mindbench test vectors of format 1.");
        config = config ?? new Config(header["config"]);
        names = config.Names;
        ticks = header["ticks"].Number;
        var hosts = config.Root["host_functions"].Items.ToDictionary(host => host["id"].Text, HostFor);
        runtime = new Runtime(config, this, hosts, header["tick_length"].Number, ulong.Parse(header["seed"].Text)) { Debug = debug };
        runtime.State.FirstRules = !header.Has("rules");
    }

    Part Next() => lines.MoveNext() ? Part.Parse(lines.Current) : null;

    string Play()
    {
        for (Part line = Next(); line != null; line = Next()) Follow(line);
        Expect("the number of ticks", ticks, (double)runtime.Tick);
        return $"{(runtime.Debug ? "full breakdown" : "short-circuiting")}: {checks} checks passed, {decisions} decisions in "
            + $"{thinking.Elapsed.TotalSeconds:F6} s; Think last allocated on tick {lastAllocatingTick}";
    }

    // Comparing.

    static string Shown(object value) =>
        value is IDictionary members ? Shown(members.Keys.Cast<object>().Select(key => new[] { key, members[key] }).ToList())
        : value is IList items ? "[" + string.Join(", ", items.Cast<object>().Select(Shown)) + "]" : value?.ToString() ?? "null";

    /// <summary>Where two JSON values first differ, and how. NaN counts as null.</summary>
    static string Difference(object expected, object actual)
    {
        if (expected is IDictionary wanted && actual is IDictionary got && wanted.Count == got.Count && wanted.Keys.Cast<object>().All(got.Contains))
            return wanted.Keys.Cast<object>().Select(key => Under(key, Difference(wanted[key], got[key]))).FirstOrDefault(found => found != null);
        if (expected is IList left && actual is IList right && left.Count == right.Count)
            return Enumerable.Range(0, left.Count).Select(at => Under(at, Difference(left[at], right[at]))).FirstOrDefault(found => found != null);
        bool isSame = !(actual is double) ? Equals(expected, actual) : !(expected is double) ? expected == null && double.IsNaN((double)actual)
            : Math.Abs((double)expected - (double)actual) <= Tolerance * Math.Max(1, Math.Abs((double)expected));
        return isSame ? null : $": expected {Shown(expected)}, got {Shown(actual)}";
    }

    static string Under(object name, string found) => found == null ? null : $"/{name}{found}";
    static object[] Row(params object[] items) => items;

    void Expect(string what, object expected, object actual)
    {
        checks++;
        string found = Difference(expected, actual);
        if (found != null) throw new Mismatch($"Tick {runtime.Tick}: {what}{found}");
    }

    object Decoded(string type, Value value)
    {
        if (!value.IsKnown) return null;
        if (type == "point") return Row(value.X, value.Y);
        return type == "number" ? value.X : type == "boolean" ? value.X != 0 : (object)runtime.NameOf(type, value);
    }

    Value Encoded(string type, object data)
    {
        if (data is List<object> point) return new Value((double)point[0], (double)point[1]);
        if (data is bool) return (bool)data;
        if (data is double) return (double)data;
        return data == null && (type == "point" || type == "number" || type == "boolean") ? Value.Unknown : runtime.ValueOf(type, (string)data);
    }

    Value OfField(string field, Part value) => Encoded(names.Fields[names.Code("field", field)].Kind, value.Data);

    object[] Listed(IEnumerable<Effect> effects) => effects.Select(effect => Row(effect.Kind, effect.Actor.Id, effect.Recipient.Id,
        WithText(effect.Text, effect.Plan.OperandNames.Select((name, at) => new { name, at }).ToDictionary(
            each => each.name, each => Decoded(effect.Plan.Operands[each.at].Type, effect[each.name]))))).ToArray();

    static Dictionary<string, object> WithText(string text, Dictionary<string, object> operands)
    {
        if (text != null) operands["text"] = text;
        return operands;
    }

    // The game's part. Its time and its allocations are not the runtime's, so each call leaves them out.

    long Pause()
    {
        thinking.Stop();
        return GC.GetAllocatedBytesForCurrentThread();
    }

    void Resume(long paused)
    {
        allocated -= GC.GetAllocatedBytesForCurrentThread() - paused;
        if (isThinking) thinking.Start();
    }

    object Answer(string name, object[] question)
    {
        // Points may differ by rounding, but looking through all the answers is slow.
        List<object> found = answers[name + Shown(question)].FirstOrDefault() ?? answers.SelectMany(alike => alike)
            .FirstOrDefault(each => (string)each[0] == name && Difference(each.GetRange(1, each.Count - 2), question) == null);
        if (found == null) throw new Mismatch($"Tick {runtime.Tick}: the workbench never asked {name} {Shown(question)}");
        return found.Last();
    }

    object Ask(string query, Subject agent, bool truly, Value? first = null, Value? second = null)
    {
        long paused = Pause();
        object answer = Answer(query, Row(agent.Id, truly).Concat(new[] { first, second }.OfType<Value>().Select(point => (object)Row(point.X, point.Y))).ToArray());
        Resume(paused);
        return answer;
    }

    HostFunction HostFor(Part host) => given =>
    {
        long paused = Pause();
        Value result = Encoded("number", Answer(host["id"].Text, Arguments(host, given)));
        Resume(paused);
        return result;
    };

    object[] Arguments(Part host, IReadOnlyList<Value> given) => host["parameters"].Items.Select((each, at) => Decoded(each["holds"].Text, given[at])).ToArray();

    public override bool LineOfSight(Subject agent, bool truly, Value start, Value end) => (bool)Ask("line_of_sight", agent, truly, start, end);
    public override double PathLength(Subject agent, bool truly, Value start, Value end) => Encoded("number", Ask("path_length", agent, truly, start, end)).X;
    public override double TimeUnseen(Subject agent, bool truly, Value point) => Encoded("number", Ask("time_unseen", agent, truly, point)).X;
    public override bool CanStand(Subject agent, bool truly, Value point) => (bool)Ask("can_stand", agent, truly, point);
    public override string TerrainAt(Subject agent, bool truly, Value point) => (string)Ask("terrain_at", agent, truly, point);
    public override double HeightAt(Subject agent, bool truly, Value point) => Encoded("number", Ask("height_at", agent, truly, point)).X;
    public override Value NearestUnexplored(Subject agent, bool truly, Value point) => Encoded("point", Ask("nearest_unexplored", agent, truly, point));
    public override double Explored(Subject agent, bool truly) => Encoded("number", Ask("explored", agent, truly)).X;

    public override void Apply(IReadOnlyList<Effect> effects)
    {
        long paused = Pause();
        Part line = Next();
        Expect("effects of a phase", line != null && line.Has("effects") ? line["effects"].Data : null, Listed(effects));
        while ((line = Next()) != null && line["do"].Text != "resume") Follow(line);
        Resume(paused);
    }

    // The lines.

    static string Text(Part line, string name) => line.Has(name) ? line[name].Text : null;
    Subject Who(Part line, string name) => line.Has(name) && line[name].Data is string ? Called(line[name].Text) : null;

    Subject Called(string id)
    {
        if (!id.StartsWith("@")) return runtime[id];
        double[] coordinates = Array.ConvertAll(id.Substring(1).Split(','), double.Parse);
        return runtime.PlaceAt(new Value(coordinates[0], coordinates[1]));
    }
    static T Choice<T>(string word) => (T)Enum.Parse(typeof(T), word, true);

    void Follow(Part line)
    {
        ILookup<string, List<object>> outer = answers;
        if (line.Has("answers")) answers = line["answers"].Each(each => (List<object>)each.Data)
            .ToLookup(each => each[0] + Shown(each.GetRange(1, each.Count - 2)));
        Subject agent = Who(line, "agent"), knower = Who(line, "knower"), subject = Who(line, "subject");
        switch (line["do"].Text)
        {
            case "add":
                runtime.Add(line["entity"].Text, Text(line, "type"), Text(line, "archetype"), null, line.Has("expires") ? (int?)line["expires"].Number : null,
                    line["fittings"].Names.ToDictionary(name => name, name => Text(line["fittings"], name)));
                break;
            case "set": foreach (string name in line["values"].Names) runtime.Set(subject, name, OfField(name, line["values"][name])); break;
            case "remove": runtime.Remove(Who(line, "entity")); break;
            case "discard": runtime.Discard(Who(line, "entity")); break;
            case "change_faction": runtime.ChangeFaction(Who(line, "entity"), Text(line, "faction")); break;
            case "set_name": Who(line, "entity").Name = line["name"].Text; break;
            case "take_part": runtime.TakePart(line["faction"].Text); break;
            case "set_stance": runtime.SetStance(line["holder"].Text, line["toward"].Text, line["stance"].Text); break;
            case "add_tribute": runtime.AddTribute(line["giver"].Text, line["receiver"].Text, line["amount"].Number); break;
            case "ask": runtime.Ask(line["request"].Text, line["asker"].Text, line["asked"].Text); break;
            case "observe":
                foreach (Part[] look in line["looks"].Each(each => each.Items))
                    runtime.Observe(runtime[look[0].Text], runtime[look[1].Text], look[2].Number, Choice<Sense>(line["sense"].Text),
                        look[3].Names.ToDictionary(name => name, name => OfField(name, look[3][name])));
                break;
            case "receive":
                var report = new Report();
                foreach (string name in line["report"].Names) report.Rows[runtime[name]] = Facts(line["report"][name]);
                runtime.Receive(Who(line, "listener"), report);
                break;
            case "plant": Facts(line["facts"], Memory.RowOf(knower, subject.Index)); break;
            case "learn": runtime.Learn(knower, subject, line["field"].Text, OfField(line["field"].Text, line["value"])); break;
            case "miss": runtime.Miss(knower, subject); break;
            case "forget": runtime.Forget(knower, subject); break;
            case "end":
                runtime.End(agent, line["behavior"].Text, Text(line, "failure"), Who(line, "target"), line.Has("spare") ? line["spare"].Number : (double?)null);
                break;
            case "replace_target": runtime.ReplaceTarget(agent, Who(line, "former"), Who(line, "target")); break;
            case "give_key": runtime.GiveKey(agent, line["key"].Text, line.Has("cycle") ? (Cycle?)Choice<Cycle>(line["cycle"].Text) : null); break;
            case "take_key": runtime.TakeKey(agent, line["key"].Text); break;
            case "next_tick": runtime.NextTick(); break;
            case "think": Think(); break;
            case "apply": Expect("effects of a phase", line["effects"].Data, Row()); break;
            case "decided": CheckDecisions(line); break;
            case "memory":
                Expect($"memory of {knower.Id}", line["subjects"].Names.ToDictionary(name => name, name => Described(Facts(line["subjects"][name]))),
                    knower.Memory.ToDictionary(pair => runtime.State.Subjects[pair.Key].Id, pair => Described(pair.Value)));
                break;
            case "effects":
                var effects = new List<Effect>();
                runtime.Effects(agent, line["behavior"].Text, Who(line, "target"), line["when"].Text, effects, line.Has("step") ? (int?)line["step"].Number : null);
                Expect($"effects of {agent.Id}", line["expect"].Data, Listed(effects));
                break;
            case "operands":
                string behavior = line["behavior"].Text;
                int step = (int)line["step"].Number;
                var operands = runtime.Config.Behavior(behavior).Steps[step].Operands.ToDictionary(
                    pair => pair.Key, pair => Decoded(pair.Value.Type, runtime.Operand(agent, behavior, Who(line, "target"), step, pair.Key)));
                Expect($"operands of {agent.Id}", line["expect"].Data, WithText(runtime.Text(agent, behavior, Who(line, "target"), step), operands));
                break;
            case "refusal":
                Refusal refusal = runtime.Refusal(Who(line, "thing"), Who(line, "destination"), Who(line, "mover"), line.Has("amount") ? line["amount"].Number : double.NaN,
                    Choice<Way>(line["way"].Text), Encoded("point", line["destination"].Data as List<object>),
                    Encoded("point", line.Has("spot") ? line["spot"].Data : null));
                Expect("refusal", line["expect"].Data, refusal.IsAllowed ? null : Row(refusal.Check, refusal.Message));
                break;
            default: throw new FormatException($"They hold an unknown line, '{line["do"].Text}'.");
        }
        answers = outer;
    }

    void Think()
    {
        isThinking = true;
        allocated = -GC.GetAllocatedBytesForCurrentThread();
        thinking.Start();
        events = runtime.Think();
        thinking.Stop();
        if (allocated + GC.GetAllocatedBytesForCurrentThread() > 0) lastAllocatingTick = runtime.Tick;
        isThinking = false;
    }

    Fact[] Facts(Part groups, Fact[] row = null)
    {
        row = row ?? new Fact[names.Fields.Length];
        foreach (Part[] group in groups.Each(each => each.Items))
            foreach (string name in group[0].Names)
                row[names.Code("field", name)] =
                    new Fact(OfField(name, group[0][name]), (int)group[1].Number, group[2].Number, runtime[group[3].Text].Index, Choice<Sense>(group[4].Text))
                    {
                        IsMisperceived = group[5].Flag, Hops = (int)group[6].Number,
                    };
        return row;
    }

    object Described(Fact[] row) => Enumerable.Range(0, row.Length).Where(at => row[at].IsHeld).ToDictionary(at => names.Fields[at].Id, at =>
        Row(Decoded("point", row[at].Value), row[at].Tick, row[at].Confidence, row[at].Observer, row[at].Sense, row[at].IsMisperceived, row[at].Hops));

    void CheckDecisions(Part line)
    {
        decisions += (long)line["decisions"].Number;
        var gauges = new Dictionary<string, object>();
        foreach (Subject owner in runtime.State.Subjects)
            foreach (Detector detector in runtime.Config.Detectors)
                if (owner.Watches[detector.Index] is Watch watch && watch.ReadAt == runtime.Tick)
                    gauges[$"{owner.Id} {detector.Id}"] = watch.Values.Zip(watch.Peaks, (value, peak) => Row(value, peak)).ToArray();
        Expect("gauges", line["gauges"].Data, gauges);
        // A tandem is scored in each wave, and the vectors have the first.
        var scored = runtime.Breakdown.ToLookup(each => $"{each.Agent.Id} {Names.Cycles[(int)each.Cycle]} {each.Behavior.Id} {each.Target.Id}");
        foreach (Part[] block in runtime.Debug ? line["scores"].Each(each => each.Items) : new Part[0][])
            foreach (List<object> context in (List<object>)block[3].Data)
            {
                string whose = $"{block[0].Text} {block[1].Text} {block[2].Text} {context[0]}";
                Expect("score of " + whose, context, scored[whose].Select(each => Row(each.Target.Id, each.Score, each.BlockedBy == Bars.None,
                    each.Considerations.Select(reading => reading.Raw).ToArray()).Take(context.Count).ToArray()).FirstOrDefault());
            }
        Expect("events", Sorted(line["events"].Each(each => each.Data)),
            Sorted(events.Select(each => Row(each.Kind.ToString().ToLowerInvariant(), each.Agent.Id, each.Name, each.Target?.Id, each.Detail))));
        foreach (string name in line["minds"].Names)
        {
            Subject agent = runtime[name];
            var running = names.Of["behavior"].Where(id => runtime.Running(agent, id) != null).ToDictionary(id => id, id => runtime.Running(agent, id).Id);
            Expect("mind of " + name, line["minds"][name].Data, Row(running, names.Of["key"].Where(key => runtime.HoldsKey(agent, key)).ToArray(), runtime.Phase(agent)));
        }
    }

    static string[] Sorted(IEnumerable<object> items) => items.Select(Shown).OrderBy(text => text, StringComparer.Ordinal).ToArray();
}
