// A guard of the heist example walks his round, chases a thief, loses her, searches, and goes back to his round.
//     mindbench export example:heist --archetype guard -o heist.json --runtime csharp
//     mcs -out:guard.exe ActingGuard.cs MindbenchRuntime/*.cs
using System;
using System.IO;
using Mindbench;

static class ActingGuard
{
    static void Main()
    {
        var runtime = new Runtime(Config.Load(File.ReadAllText("heist.json")), tickLength: 0.1);
        Subject guard = runtime.Add("guard", "guard", "guard", faction: "guards", position: new Value(0, 0));
        Subject thief = runtime.Add("thief", "thief", faction: "thieves");
        runtime.Set(guard, "patrol_route", "yard");
        Value[] yard = { new Value(0, 0), new Value(6, 0), new Value(6, 6) };
        var actor = new MindActor(runtime, new MindHooks
        {
            Walk = walk => { runtime.Set(walk.Agent, "position", walk.Straight); runtime.Set(walk.Agent, "heading", walk.Heading); return null; },
            Face = (agent, degrees) => runtime.Set(agent, "heading", degrees),
            Route = name => yard,
            Say = line => Console.WriteLine($"{line.Speaker.Id} says {line.Text}"),
            Spawn = spawn => Console.WriteLine($"{spawn.Maker.Id} makes a {spawn.Type}"),
            Destroy = runtime.Discard,
        });

        for (int tick = 0; tick < 300; tick++)
        {
            Value there = tick < 15 ? new Value(14 - 0.3 * tick, 0) : new Value(6, 40);
            runtime.Set(thief, "position", there);
            Value here = actor.Value(guard, "position");
            if (here.DistanceTo(there) < 10) runtime.Observe(guard, thief, confidence: 0.9);
            else if (here.DistanceTo(runtime.Believed(guard, thief, "position")) < 2) runtime.Miss(guard, thief);
            foreach (MindEvent news in actor.Tick())
                if (news.Kind == EventKind.Started) Console.WriteLine($"{tick} {news.Agent.Id} starts {news.Name}");
        }
    }
}
