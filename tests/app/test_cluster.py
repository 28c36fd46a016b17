"""Dask clusters that these tests start on the loopback address."""

import contextlib
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import asdict, astuple

import numpy as np
import pytest

from model.errors import MindbenchError
from model.experiments.cluster import Cluster
from model.experiments.playing import carry_out
from model.experiments.sweeps import SweepPlan
from model.experiments.tasks import Task
from model.schema.sweeps import Sweep, Variation
from projects import open_project
from tests.app.test_batch_commands import SWEEP
from tests.app.test_cli import as_json
from tests.building import ROOT, project

pytestmark = pytest.mark.filterwarnings("default")
TASKS = [Task(project(), "test", 1, ticks=1)]
SCHEDULER = """
async with distributed.Scheduler(host="127.0.0.1", port=0, dashboard=False, dashboard_address="127.0.0.1:0") as node:
"""
WORKER = """
async with distributed.Worker(sys.argv[1], host="127.0.0.1", dashboard_address="127.0.0.1:0", nthreads=2) as node:
"""
PROGRAM = """
import asyncio, distributed, importlib.util
async def main():
    {opening}
        print(node.address, bool(importlib.util.find_spec("model")), flush=True)
        await node.finished()
asyncio.run(main())
"""


@contextlib.contextmanager
def node(opening, *arguments, code=None):
    """Gives its address. It has our libraries, but no Mindbench unless it is given a folder of code."""
    folders = [sysconfig.get_path("purelib"), *([str(code)] if code else [])]
    program = f"import sys; sys.path += {folders!r}" + PROGRAM.format(opening=opening.strip())
    command = [sys.executable, "-I", "-S", "-c", program, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8") as process:
        try:
            address, has_mindbench = process.stdout.readline().split()
            assert has_mindbench == str(code is not None)
            yield address
        finally:
            process.kill()


def test_a_scheduler_needs_no_mindbench_and_its_workers_give_the_same_runs():
    example = open_project("example:first-steps")[0]
    with_heat_maps = SweepPlan(example, example.scenario(), Sweep(seeds=2), ticks=15, with_heat_maps=True)
    with node(SCHEDULER) as scheduler, node(WORKER, scheduler, code=ROOT):
        runs = as_json(*SWEEP, "--scheduler", scheduler)["runs"]
        mapped = dict(each for finished in Cluster(scheduler).carry_out(with_heat_maps.tasks) for each in finished)
    for place, task in enumerate(with_heat_maps.tasks):
        assert mapped[place].footprint is not None
        np.testing.assert_equal(astuple(mapped[place].footprint), astuple(carry_out(task).footprint))
    variation = Variation(path="behaviors.chase.weight", values="0,1")
    plan = SweepPlan(example, example.scenario(), Sweep(seeds=2, variations=(variation,)), ticks=15)
    assert runs == [asdict(run) for run in plan.runs(dict(enumerate(map(carry_out, plan.tasks))))]


def test_missing_workers_and_workers_with_no_mindbench_or_another_are_named(tmp_path):
    shutil.copytree(ROOT / "model", tmp_path / "model")
    with (tmp_path / "model/chance.py").open("a", encoding="utf-8") as file:
        file.write("_GOLDEN += np.uint64(2)\n")
    with node(SCHEDULER) as scheduler:
        cluster = Cluster(scheduler)
        with contextlib.closing(cluster.carry_out(TASKS)) as batches:
            assert next(batches) == []
            assert "has no workers" in cluster.holdup
            with node(WORKER, scheduler, code=tmp_path) as worker:
                ((_place, late),) = next(filter(None, batches))
                assert "has other Mindbench code" in late.error
                with pytest.raises(MindbenchError, match=f"{worker} has other Mindbench code"):
                    next(Cluster(scheduler).carry_out(TASKS))
        with node(WORKER, scheduler) as worker, pytest.raises(MindbenchError, match=f"{worker} has no Mindbench"):
            next(Cluster(scheduler).carry_out(TASKS))
