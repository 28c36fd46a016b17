"""Where tasks are carried out: in processes on this machine, or on a Dask cluster."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, Protocol

from model.decision import host_calls
from model.experiments.batches import Batch, batches_of
from model.experiments.playing import Report, play
from model.experiments.tasks import HEARTBEAT, Finished, Task, TaskResult

MAX_WORKERS = 60
"""Windows can wait on only so many pipes at once."""


class Executor(Protocol):
    holdup: str
    """What the runs are waiting for, if the user should hear of it."""
    under_way: float
    """How many runs' worth has been done of the tasks that have not finished."""

    def carry_out(self, tasks: Sequence[Task], starts_small: bool = False) -> Generator[Finished, None, None]:
        """Several times a second, the tasks that have finished since, by position. Closing it stops the rest."""


def executor_for(workers: int | None, scheduler: str | None) -> Executor:
    if scheduler:
        # Importing it reads all the model's source.
        from model.experiments.cluster import Cluster

        return Cluster(scheduler)
    return Processes(workers or min(os.cpu_count() or 1, MAX_WORKERS))


def _end_with_the_parent() -> None:
    """A parent that is killed outright cannot stop its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _serve(pipe: Connection) -> None:
    """Sends reports on each batch, and a sentence for any host function that is overdue."""
    # Ctrl+C reaches every process of a terminal, and is the parent's to handle. What a plugin prints is no result.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    sending = threading.Lock()

    def send(message: Report | str) -> None:
        with sending:
            pipe.send(message)

    with contextlib.suppress(EOFError, OSError):
        while True:
            batch = pipe.recv()
            with host_calls.watching(send):
                play(batch, send)


@contextlib.contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """A child inherits this, which covers it while it starts up."""
    is_main = threading.current_thread() is threading.main_thread()
    former = signal.signal(signal.SIGINT, signal.SIG_IGN) if is_main else None
    try:
        yield
    finally:
        if former is not None:
            signal.signal(signal.SIGINT, former)


class _Worker:
    """Each has a pipe of its own, so one that dies takes only its own batch with it."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self.unfinished: dict[int, Task] = {}
        self.under_way = 0.0
        self.holdup = ""
        with _deaf_to_interrupts():
            self.process.start()
        theirs.close()

    def give(self, batch: Batch) -> None:
        self.unfinished = dict(batch.tasks)
        with contextlib.suppress(OSError):
            self.pipe.send(batch)

    def stop(self) -> int | None:
        self.process.kill()
        self.process.join()
        self.pipe.close()
        return self.process.exitcode


@dataclass
class Processes:
    count: int
    holdup: str = ""
    under_way: float = 0.0
    resting: list[_Worker] | None = None
    """Those that wait for more tasks, within `workers_kept`."""

    def carry_out(self, tasks: Sequence[Task], starts_small: bool = False) -> Generator[Finished, None, None]:
        waiting = batches_of(tasks, self.count, starts_small)[::-1]
        everyone = list[_Worker]()
        while self.resting:
            worker = self.resting.pop()
            if worker.process.is_alive():
                everyone.append(worker)
            else:
                worker.stop()
        try:
            while waiting or any(worker.unfinished for worker in everyone):
                idle = [worker for worker in everyone if not worker.unfinished]
                for _ in range(min(self.count - len(everyone), len(waiting) - len(idle))):
                    everyone.append(worker := _Worker())
                    idle.append(worker)
                for worker in idle[: len(waiting)]:
                    worker.give(waiting.pop())
                busy: dict[Any, _Worker] = {worker.pipe: worker for worker in everyone if worker.unfinished}
                finished: Finished = []
                for pipe in wait(list(busy), HEARTBEAT):
                    finished += self._hear_from(busy[pipe], everyone, waiting)
                self.holdup = next((worker.holdup for worker in everyone if worker.holdup), "")
                self.under_way = sum(worker.under_way for worker in everyone)
                yield finished
        finally:
            for worker in everyone:
                if self.resting is None or worker.unfinished:
                    worker.stop()
                else:
                    self.resting.append(worker)

    def _hear_from(self, worker: _Worker, everyone: list[_Worker], waiting: list[Batch]) -> Finished:
        try:
            message: Report | str = worker.pipe.recv()
        except (EOFError, OSError):
            everyone.remove(worker)
            worker.process.join(1)
            death = TaskResult(error=f"Its worker died, with exit code {worker.stop()}.")
            if len(worker.unfinished) == 1:
                return [(place, death) for place in worker.unfinished]
            # The run that killed it ends up alone, and the rest are kept.
            waiting += Batch(worker.unfinished).halves()
            return []
        if isinstance(message, str):
            worker.holdup = message
            return []
        worker.holdup = ""
        worker.under_way = message.under_way
        for place, _result in message.finished:
            del worker.unfinished[place]
        return message.finished


@contextlib.contextmanager
def workers_kept(executor: Executor) -> Iterator[None]:
    """For several lots of tasks in a row, since a process takes a while to start. A cluster's workers stay anyway."""
    if not isinstance(executor, Processes):
        yield
        return
    resting = list[_Worker]()
    executor.resting = resting
    try:
        yield
    finally:
        executor.resting = None
        for worker in resting:
            worker.stop()
