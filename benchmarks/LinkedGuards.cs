// The game of linked_guards.py, which says what it takes and prints.
using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using Mindbench;

sealed class LinkedGuards
{
    const int Squad = 5, SightRange = 9;
    /// <summary>.NET compiles a method again once it has run for a while.</summary>
    const int WarmUpSpans = 5;
    readonly Runtime runtime;
    readonly Subject[] guards, thieves;

    static void Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        Config config = Config.Load(File.ReadAllText(arguments[0]));
        LinkedGuards[] games = arguments.Skip(4).Select(way => new LinkedGuards(config, int.Parse(arguments[1]), way)).ToArray();
        int spans = int.Parse(arguments[2]), ticks = int.Parse(arguments[3]);
        var times = new double[games.Length];
        for (int span = -WarmUpSpans; span < spans; span++)
            for (int at = 0; at < games.Length; at++)
            {
                double began = ProcessorMilliseconds();
                for (int tick = 0; tick < ticks; tick++) games[at].Play(games[at].runtime.Tick);
                if (span >= 0) times[at] += ProcessorMilliseconds() - began;
            }
        foreach (LinkedGuards game in games) game.runtime.Close();
        foreach (double time in times) Console.WriteLine(time / spans / ticks);
    }

    static double ProcessorMilliseconds()
    {
        using (Process own = Process.GetCurrentProcess()) return own.TotalProcessorTime.TotalMilliseconds;
    }

    LinkedGuards(Config config, int count, string way)
    {
        runtime = new Runtime(config);
        guards = Enumerable.Range(0, count).Select(at => runtime.Add($"guard_{at}", "guard", "guard", "guards")).ToArray();
        thieves = Enumerable.Range(0, count / Squad).Select(at => runtime.Add($"thief_{at}", "thief", faction: "thieves")).ToArray();
        string[] words = way.Split(new[] { '=' }, 2);
        if (words[0] == "record") runtime.Record(words[1]);
        else if (words[0] != "plain") runtime.Connect("127.0.0.1", int.Parse(words[1]));
        if (words[0] == "closed") runtime.Close();
    }

    /// <summary>Back and forth between 0 and 1, in 20 seconds.</summary>
    static double Swing(int tick) => Math.Abs(tick % 200 / 100.0 - 1);

    static Value PlaceOf(int guard, int tick) => new Value(guard % Squad + Swing(tick) / 0.7, guard / Squad * 100 + Swing(tick) / 0.3);

    /// <summary>Everyone moves on every tick.</summary>
    void Play(int tick)
    {
        runtime.Poll();
        for (int squad = 0; squad < thieves.Length; squad++)
        {
            int first = squad * Squad;
            var there = new Value(4 + 20 * Swing(tick + 37 * squad), squad * 100);
            runtime.Set(thieves[squad], "position", there);
            for (int at = first; at < first + Squad; at++) runtime.Set(guards[at], "position", PlaceOf(at, tick));
            for (int at = first; at < first + Squad; at++)
            {
                for (int other = first; other < first + Squad; other++)
                    if (other != at) runtime.Observe(guards[at], guards[other]);
                if (PlaceOf(at, tick).DistanceTo(there) < SightRange) runtime.Observe(guards[at], thieves[squad]);
            }
        }
        runtime.Think();
        runtime.NextTick();
    }
}
