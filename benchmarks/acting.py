"""What a tick costs with the actor, thinking included, for heist guards who patrol, chase, call it in and search."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import dotnet
from benchmarks.figures import Figure
from model.formats.config import build_config
from model.formats.export import runtime_files
from projects import open_project


def actor() -> Iterator[Figure]:
    if not dotnet.has_sdk():
        print("The actor is not measured: there is no dotnet with the .NET 8 SDK.")
        return
    with tempfile.TemporaryDirectory() as name:
        config = Path(name, "heist.json")
        config.write_text(json.dumps(build_config(open_project("example:heist")[0], ["guard"])), encoding="utf-8")
        sources = [Path(__file__).with_name("ActingGuards.cs"), *runtime_files("csharp")]
        program = dotnet.build(Path(name, "game"), sources)
        medians = []
        for count in (500, 5000):
            output = subprocess.check_output(["dotnet", program, config, str(count)], encoding="utf-8")
            *ticks, allocated = map(float, output.split())
            medians.append(float(np.median(ticks)))
            detail = f"{np.percentile(ticks, 99):.2f} at the 99th percentile; {allocated / len(ticks):.0f} bytes a tick"
            yield Figure(f".NET 8, {count:,} acting guards, median tick", medians[-1], "ms", detail=detail)
        yield Figure("Ten times the guards", medians[1] / medians[0], "x as long")
