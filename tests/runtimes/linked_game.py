"""A game that does as each line of its input says, and answers with a line. LinkedGame.cs is the same game."""

import sys

from mindbench_runtime import Actor, Hooks, Runtime, load

MAP = {"rows": ["..#", "..."], "tile_size": 2, "legend": {"#": "wall"}}
runtime = Runtime(load(sys.argv[1]))
runtime.add("guard", "guard", "guard", faction="guards", position=(0, 0))
runtime.add("other", "guard", "guard", faction="guards", position=(0, 50))
runtime.add("thief", "thief", faction="thieves")
thief = "thief"
tick = 0
name_length = 0
actor = None


def play():
    global tick
    runtime.set(thief, position=(3 + tick % 50 / 7, -1 / 3))
    if name_length:
        runtime.set_name("other", "ab"[tick % 2] * name_length)
    runtime.observe("guard", thief)
    if actor:
        actor.tick()
    else:
        runtime.think()
        runtime.next_tick()
    tick += 1


for line in sys.stdin:
    match line.rstrip("\n").split("\t"):
        case ["record", path, *watched]:
            runtime.record(path, name='Café "1"\n', map=MAP, watch=watched or "all")
        case ["connect", port, token, pausing]:
            runtime.connect("127.0.0.1", int(port), name="Test", token=token, can_pause=pausing == "True")
        case ["frames", count]:
            for _frame in range(int(count)):
                if runtime.poll():
                    play()
        case ["act"]:
            idle = dict.fromkeys(("say", "face", "route", "spawn", "destroy"), lambda *_arguments: None)
            actor = Actor(runtime, Hooks(walk=lambda _walk: "stuck", **idle))
        case ["tick"]:
            play()
        case ["chatter", length]:
            name_length = int(length)
        case ["fail"]:
            runtime.end("guard", "chase", failure="no_route")
        case ["replace", newcomer]:
            runtime.discard(thief)
            thief = newcomer
            runtime.add(thief, "thief", faction="thieves")
            runtime.set("other", reserved_by=thief)
        case ["reload", path]:
            runtime.reload(load(path))
        case ["close"]:
            runtime.close()
        case ["throw"]:
            raise RuntimeError("The game has a bug.")
    print(tick, ",".join(runtime.running("guard")), runtime.link_status, runtime.recording_status, sep="\t", flush=True)
