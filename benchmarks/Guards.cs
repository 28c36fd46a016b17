// Heist guards in a game at 60 frames a second, a tick to a frame. guards_game.py plays the same game in Python.
//     Guards CONFIG GUARDS PROPS PLAYS
// Prints a line for each play, with each frame's milliseconds after a warm-up. A last line has the behaviors that started
// and the bytes that were allocated in the last play's timed frames.
#nullable disable
using System.Diagnostics;
using Mindbench;

sealed class Guards
{
    const int Rate = 60, FramesToAThought = 12, Squad = 5;
    // The thieves come and go every 20 seconds.
    const int WarmUp = 20 * Rate, Timed = 20 * Rate;
    const double SightRange = 9;

    readonly Runtime runtime;
    readonly Subject[] guards, thieves;
    readonly string[] doing;
    readonly int[] doneAt;
    long starts;

    static void Main(string[] arguments)
    {
        Config config = Config.Load(File.ReadAllText(arguments[0]));
        var frames = new double[Timed];
        long allocated = 0, starts = 0;
        for (int play = 0; play < int.Parse(arguments[3]); play++)
        {
            var game = new Guards(config, int.Parse(arguments[1]), int.Parse(arguments[2]));
            for (int frame = 0; frame < WarmUp; frame++) game.Play(frame);
            game.starts = 0;
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int frame = 0; frame < Timed; frame++)
            {
                long began = Stopwatch.GetTimestamp();
                game.Play(WarmUp + frame);
                frames[frame] = Stopwatch.GetElapsedTime(began).TotalMilliseconds;
            }
            allocated = GC.GetAllocatedBytesForCurrentThread() - before;
            starts = game.starts;
            Console.WriteLine(string.Join(" ", frames));
        }
        Console.WriteLine($"{starts} {allocated}");
    }

    Guards(Config config, int count, int props)
    {
        runtime = new Runtime(config, tickLength: 1.0 / Rate);
        guards = new Subject[count];
        thieves = new Subject[count / Squad];
        doing = new string[count];
        doneAt = new int[count];
        for (int at = 0; at < count; at++)
        {
#if RELEASED
            guards[at] = runtime.Add($"guard_{at}", "guard", "guard", "guards");
#else
            guards[at] = runtime.Add($"guard_{at}", "guard", "guard", "guards", thinkOffset: at % FramesToAThought);
#endif
            guards[at].Tag = at;
        }
        for (int at = 0; at < thieves.Length; at++) thieves[at] = runtime.Add($"thief_{at}", "thief", faction: "thieves");
        for (int at = 0; at < props; at++) runtime.Add($"prop_{at}", "gem");
    }

    /// <summary>Back and forth between 0 and 1, in 20 seconds.</summary>
    static double Swing(int frame) => Math.Abs(frame % (20 * Rate) / (10.0 * Rate) - 1);

    static Value PlaceOfGuard(int at, int frame) => new Value(at % Squad + Swing(frame), at / Squad * 100);
    static Value PlaceOfThief(int at, int frame) => new Value(4 + 20 * Swing(frame + 37 * at), at * 100);

    void Play(int frame)
    {
        for (int at = 0; at < thieves.Length; at++) runtime.Set(thieves[at], "position", PlaceOfThief(at, frame));
        for (int at = 0; at < guards.Length; at++) runtime.Set(guards[at], "position", PlaceOfGuard(at, frame));
        for (int at = 0; at < guards.Length; at++)
        {
#if RELEASED
            if (frame % FramesToAThought == 0) Look(at, frame);
#else
            if (frame % FramesToAThought == at % FramesToAThought) Look(at, frame);
#endif
        }
        foreach (MindEvent news in runtime.Think())
        {
            if (news.Kind != EventKind.Started) continue;
            int at = (int)news.Agent.Tag;
            doing[at] = news.Name;
            doneAt[at] = frame + 3 * Rate;
            starts++;
        }
        for (int at = 0; at < guards.Length; at++)
            if (doneAt[at] == frame) Finish(at);
        runtime.NextTick();
    }

    /// <summary>A guard sees the rest of its squad, and their thief when that is near.</summary>
    void Look(int at, int frame)
    {
        int squad = at / Squad;
        for (int other = squad * Squad; other < (squad + 1) * Squad; other++)
            if (other != at) See(guards[at], guards[other]);
        if (PlaceOfGuard(at, frame).DistanceTo(PlaceOfThief(squad, frame)) < SightRange) See(guards[at], thieves[squad]);
    }

#if RELEASED
    void See(Subject guard, Subject subject) => runtime.Observe(guard, subject);
#else
    void See(Subject guard, Subject subject) => runtime.Observe(guard, subject, holdsFor: 0.2);
#endif

    void Finish(int at)
    {
        if (doing[at] == "check_last_sighting") runtime.Miss(guards[at], thieves[at / Squad]);
        if (doing[at] == "check_last_sighting" || doing[at] == "search") runtime.End(guards[at], doing[at]);
    }
}
