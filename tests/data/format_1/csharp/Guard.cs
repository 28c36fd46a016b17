// A small game loop. A thief runs past a guard of the heist example, and slips behind a wall.
//     mindbench export example:heist --archetype guard -o heist.json --runtime csharp
//     mcs -out:guard.exe Guard.cs MindbenchRuntime/*.cs
using System;
using System.IO;
using Mindbench;

static class Guard
{
    static void Main()
    {
        var runtime = new Runtime(Config.Load(File.ReadAllText("heist.json")), tickLength: 0.1);
        Subject guard = runtime.Add("guard", "guard", "guard", faction: "guards");
        Subject thief = runtime.Add("thief", "thief", faction: "thieves");
        var here = new Value(0, 0);
        string doing = null;

        for (int tick = 0; tick < 100; tick++)
        {
            Value there = tick < 25 ? new Value(14 - 0.3 * tick, 0) : new Value(6, 30);
            runtime.Set(guard, "position", here);
            runtime.Set(thief, "position", there);
            if (here.DistanceTo(there) < 10) runtime.Observe(guard, thief, confidence: 0.9);

            foreach (MindEvent news in runtime.Think())
            {
                if (news.Kind == EventKind.Started || news.Kind == EventKind.Fired)
                    Console.WriteLine($"{tick} {news.Kind.ToString().ToLowerInvariant()} {news.Name} {news.Target.Id}");
                if (news.Kind == EventKind.Started) doing = news.Name;
            }

            if (doing == "chase" || doing == "check_last_sighting")
            {
                Value goal = runtime.Believed(guard, thief, "position");
                double gap = here.DistanceTo(goal);
                if (gap > 0.5) here = new Value(here.X + 0.2 * (goal.X - here.X) / gap, here.Y + 0.2 * (goal.Y - here.Y) / gap);
                else
                {
                    runtime.Miss(guard, thief);
                    runtime.End(guard, doing);
                }
            }
            runtime.NextTick();
        }
    }
}
