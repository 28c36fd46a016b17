// Heist guards in squads, each squad with a round and a thief who comes and goes: ActingGuards CONFIG GUARDS
// After 30 seconds of play to warm up, it prints the milliseconds of each Tick in the next 30, and the bytes that those allocated.
#nullable disable
using System.Diagnostics;
using Mindbench;

const int Squad = 5, Ticks = 300;
var runtime = new Runtime(Config.Load(File.ReadAllText(args[0])));
var routes = new Dictionary<string, Value[]>();
var guards = new Subject[int.Parse(args[1])];
var thieves = new Subject[guards.Length / Squad];
for (int squad = 0; squad < thieves.Length; squad++)
{
    thieves[squad] = runtime.Add($"thief_{squad}", "thief", faction: "thieves");
    routes[$"round_{squad}"] = new[] { new Value(0, squad * 200), new Value(8, squad * 200), new Value(8, squad * 200 + 8) };
}
for (int at = 0; at < guards.Length; at++)
{
    guards[at] = runtime.Add($"guard_{at}", "guard", "guard", "guards", position: new Value(at % Squad, at / Squad * 200), thinkOffset: at % 2);
    runtime.Set(guards[at], "patrol_route", $"round_{at / Squad}");
}
var actor = new MindActor(runtime, new MindHooks
{
    Walk = walk =>
    {
        runtime.Set(walk.Agent, "position", walk.Straight);
        return null;
    },
    Face = (agent, degrees) => runtime.Set(agent, "heading", degrees),
    Route = name => routes[name],
    Say = line => { },
    Spawn = spawn => { },
    Destroy = runtime.Discard,
});

var milliseconds = new double[2 * Ticks];
long allocated = 0;
for (int tick = 0; tick < milliseconds.Length; tick++)
{
    for (int squad = 0; squad < thieves.Length; squad++)
        runtime.Set(thieves[squad], "position", new Value((tick + 37 * squad) % 300 < 10 ? 14 : 90, squad * 200));
    for (int at = 0; at < guards.Length; at++) Look(guards[at], thieves[at / Squad]);
    long before = GC.GetAllocatedBytesForCurrentThread(), began = Stopwatch.GetTimestamp();
    actor.Tick();
    milliseconds[tick] = Stopwatch.GetElapsedTime(began).TotalMilliseconds;
    if (tick >= Ticks) allocated += GC.GetAllocatedBytesForCurrentThread() - before;
}
Console.WriteLine(string.Join(" ", milliseconds.Skip(Ticks)));
Console.WriteLine(allocated);

void Look(Subject guard, Subject thief)
{
    Value here = actor.Value(guard, "position");
    if (here.DistanceTo(actor.Value(thief, "position")) < 10) runtime.Observe(guard, thief);
    else if (here.DistanceTo(runtime.Believed(guard, thief, "position")) < 2) runtime.Miss(guard, thief);
}
