// A game that does as each line of its input says, and answers with a line. linked_game.py is the same game.
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using Mindbench;

static class LinkedGame
{
    static Runtime runtime;
    static Subject guard, other, thief;
    static MindActor actor;
    static int nameLength;

    static void Main(string[] arguments)
    {
        // One that writes 0,5 for a half.
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        runtime = new Runtime(Config.Load(File.ReadAllText(arguments[0])));
        guard = runtime.Add("guard", "guard", "guard", "guards", position: new Value(0, 0));
        other = runtime.Add("other", "guard", "guard", "guards", position: new Value(0, 50));
        thief = runtime.Add("thief", "thief", faction: "thieves");
        for (string line = Console.ReadLine(); line != null; line = Console.ReadLine())
        {
            Follow(line.Split('\t'));
            string running = string.Join(",", runtime.Config.Root["behaviors"].Ids.Where(id => runtime.Running(guard, id) != null));
            Console.WriteLine($"{runtime.Tick}\t{running}\t{runtime.LinkStatus}\t{runtime.RecordingStatus}");
        }
    }

    static void Follow(string[] words)
    {
        switch (words[0])
        {
            case "record":
                var map = new MindMap { Rows = new[] { "..#", "..." }, TileSize = 2, Legend = { ['#'] = "wall" } };
                string[] watched = words.Length > 2 ? words.Skip(2).ToArray() : null;
                runtime.Record(words[1], new MindStreamOptions { Name = "Caf\u00e9 \"1\"\n", Map = map, Watch = watched });
                break;
            case "connect":
                runtime.Connect("127.0.0.1", int.Parse(words[1]), new MindStreamOptions { Name = "Test", Token = words[2], CanPause = words[3] == "True" });
                break;
            case "frames":
                for (int frame = 0; frame < int.Parse(words[1]); frame++)
                    if (runtime.Poll()) Play();
                break;
            case "act":
                actor = new MindActor(runtime, new MindHooks
                {
                    Walk = walk => "stuck", Route = name => null, Face = (agent, heading) => { },
                    Say = line => { }, Spawn = spawn => { }, Destroy = entity => { },
                });
                break;
            case "tick": Play(); break;
            case "chatter": nameLength = int.Parse(words[1]); break;
            case "fail": runtime.End(guard, "chase", "no_route"); break;
            case "replace":
                runtime.Discard(thief);
                thief = runtime.Add(words[1], "thief", faction: "thieves");
                runtime.Set(other, "reserved_by", words[1]);
                break;
            case "reload": runtime.Reload(Config.Load(File.ReadAllText(words[1]))); break;
            case "close": runtime.Close(); break;
            case "throw": throw new InvalidOperationException("The game has a bug.");
        }
    }

    static void Play()
    {
        runtime.Set(thief, "position", new Value(3 + runtime.Tick % 50 / 7.0, -1 / 3.0));
        if (nameLength > 0) other.Name = new string("ab"[runtime.Tick % 2], nameLength);
        runtime.Observe(guard, thief);
        if (actor != null)
        {
            actor.Tick();
            return;
        }
        runtime.Think();
        runtime.NextTick();
    }
}
