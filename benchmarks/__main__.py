"""Runs the groups that are named, or all of them, each in a process of its own."""

import importlib
import subprocess
import sys

GROUPS = {
    **dict.fromkeys(("ticks", "scale", "seeking", "endurance", "diagnostics"), "engine"),
    **dict.fromkeys(("playing", "editing", "lists", "starting"), "window"),
    **dict.fromkeys(("table", "large_table"), "table"),
    **dict.fromkeys(("batches", "other_batches", "workers", "thousand", "waiting"), "batches"),
    "results": "analyze",
    **dict.fromkeys(("recovery", "teaching"), "teaching"),
    "situations": "situations",
    "balance": "balance",
    **dict.fromkeys(("live_tuning", "flood"), "live"),
    "paths": "paths",
    "places": "places",
    "runtimes": "runtime_speed",
    "link": "link",
    "recordings": "recordings",
    "guards": "guards",
    "actor": "acting",
}


def main(names: list[str]) -> int:
    if unknown := [name for name in names if name not in GROUPS]:
        sys.exit(f"There is no group '{unknown[0]}'. Choose from: {', '.join(GROUPS)}.")
    if len(names) != 1:
        return max(subprocess.call([sys.executable, "-m", "benchmarks", name]) for name in names or GROUPS)
    for figure in getattr(importlib.import_module(f"benchmarks.{GROUPS[names[0]]}"), names[0])():
        print(figure.line(), flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
