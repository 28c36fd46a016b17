"""A guard of the heist example walks his round, chases a thief, loses her, searches, and goes back to his round.

mindbench export example:heist --archetype guard -o heist.json --runtime python
"""

import math

from mindbench_runtime import Actor, Hooks, Runtime, load

runtime = Runtime(load("heist.json"), tick_length=0.1)
runtime.add("guard", "guard", "guard", faction="guards", position=(0, 0), patrol_route="yard")
runtime.add("thief", "thief", faction="thieves")
hooks = Hooks(
    walk=lambda walk: runtime.set(walk.agent, position=walk.straight, heading=walk.heading),
    face=lambda agent, degrees: runtime.set(agent, heading=degrees),
    route={"yard": [(0, 0), (6, 0), (6, 6)]}.get,
    say=lambda line: print(line.speaker, "says", line.text),
    spawn=lambda spawn: print(spawn.maker, "makes a", spawn.type),
    destroy=runtime.discard,
)
actor = Actor(runtime, hooks)

for tick in range(300):
    thief = (14 - 0.3 * tick, 0) if tick < 15 else (6, 40)
    runtime.set("thief", position=thief)
    here = actor.value("guard", "position")
    last_seen = runtime.believed("guard", "thief", "position")
    if math.dist(here, thief) < 10:
        runtime.observe("guard", "thief", confidence=0.9)
    elif last_seen and math.dist(here, last_seen) < 2:
        runtime.miss("guard", "thief")
    for event in actor.tick():
        if event.kind == "started":
            print(tick, event.agent, "starts", event.name)
