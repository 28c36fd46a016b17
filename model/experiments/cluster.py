"""Carrying out tasks on a Dask cluster."""

import contextlib
import hashlib
import pickle
import time
import uuid
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, cast

from model.decision import host_calls
from model.errors import MindbenchError
from model.experiments.batches import Batch, batches_of
from model.experiments.playing import Report, play
from model.experiments.tasks import HEARTBEAT, Finished, Task, TaskResult

_IN_FLIGHT = 2000
_SECONDS_BETWEEN_LOOKS = 2.0
_SECONDS_BETWEEN_REPORTS = 0.4
_NO_MINDBENCH = "has no Mindbench. Install the same one there as here."
_OTHER_MINDBENCH = "has other Mindbench code, and could give other results. Install the same one there as here."


def _hash_of_the_model() -> str:
    """A version number would not tell two checkouts apart. Line ends and the order of files differ by system."""
    folder = Path(__file__).parents[1]
    sources = sorted(file.read_text(encoding="utf-8") for file in folder.rglob("*.py"))
    return hashlib.sha256("".join(sources).encode("utf-8")).hexdigest()


_CODE = _hash_of_the_model()


class _Parcel:
    """Unpickling this makes a call. The scheduler then sees only bytes, and needs no Mindbench of its own."""

    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self._call = function, arguments

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return self._call

    def sealed(self) -> bytes:
        return pickle.dumps(self)


def _code_here() -> str:
    return _CODE


class _CalledOff(BaseException):
    """Dask cannot stop a call that has begun, so a batch stops itself."""


@dataclass(eq=False)
class _Playing:
    """A batch on a worker."""

    job: str
    unreported: Finished
    under_way: float = 0.0
    is_called_off: bool = False


_playing: list[_Playing] = []


def _play_here(code: str, job: str, batch: bytes) -> bytes:
    """A worker may join after the others were checked."""
    if code != _CODE:
        raise MindbenchError(f"It {_OTHER_MINDBENCH}")
    finished: Finished = []
    playing = _Playing(job, [])

    def note(report: Report) -> None:
        if playing.is_called_off:
            raise _CalledOff
        finished.extend(report.finished)
        playing.unreported.extend(report.finished)
        playing.under_way = report.under_way

    _playing.append(playing)
    try:
        with contextlib.suppress(_CalledOff):
            play(pickle.loads(batch), note)
    finally:
        _playing.remove(playing)
    return pickle.dumps(finished)


def _report_here(job: str) -> bytes:
    batches = [each for each in _playing.copy() if each.job == job]
    finished = [each.unreported.pop() for each in batches for _ in range(len(each.unreported))]
    return pickle.dumps(Report(finished, sum(each.under_way for each in batches)))


def _call_off_here(job: str) -> None:
    for each in _playing.copy():
        each.is_called_off |= each.job == job


def _ask_workers(client: Any, question: Callable[[], Any]) -> dict[str, Any]:
    """A worker that could not answer gives its exception."""
    return dict(client.run(pickle.loads, _Parcel(question).sealed(), on_error="return"))


def _unfitness(answer: str | Exception) -> str:
    """What a worker's answer about its code says is wrong with it, if anything."""
    if isinstance(answer, ModuleNotFoundError) and "'model'" in str(answer):
        return _NO_MINDBENCH
    if isinstance(answer, ImportError) and "'model." not in str(answer):
        return f"cannot load Mindbench: {answer}."
    if isinstance(answer, OSError) or answer == _CODE:
        return ""
    return _OTHER_MINDBENCH


def _results(future: Any, unfinished: Batch, waiting: list[Batch]) -> Finished:
    try:
        return cast(Finished, pickle.loads(future.result()))
    except ImportError as error:
        fault = f"Its worker {_unfitness(error)}"
    except Exception as error:
        fault = f"Its worker died or could not run it: {type(error).__name__}: {str(error)[:300]}"
        if len(unfinished.tasks) > 1 and not isinstance(error, MindbenchError):
            # The run that killed it ends up alone, and the rest are kept.
            waiting += unfinished.halves()
            return []
    return [(place, TaskResult(error=fault)) for place in unfinished.tasks]


@dataclass
class Cluster:
    scheduler: str
    holdup: str = ""
    under_way: float = 0.0

    def _connect(self) -> Any:
        try:
            from distributed import Client
        except ImportError:
            raise MindbenchError(
                'A cluster needs the optional extra. In Mindbench\'s folder run: pip install ".[cluster]"'
            ) from None
        try:
            return Client(self.scheduler, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise MindbenchError(f"No Dask scheduler answers at '{self.scheduler}': {error}") from None

    def _find_holdup(self, client: Any, has_plugin: bool) -> str:
        try:
            # Some clusters start workers only once there is work, so having none is no reason to give up.
            if not client.nthreads():
                return f"The Dask scheduler at '{self.scheduler}' has no workers. The runs wait for one to join."
            answers = _ask_workers(client, host_calls.overdue) if has_plugin else {}
        except OSError:
            return ""
        return next((answer for answer in answers.values() if answer and isinstance(answer, str)), "")

    def _hear_from_workers(self, client: Any, job: str) -> Finished:
        try:
            answers = _ask_workers(client, partial(_report_here, job)).values()
        except OSError:
            return []
        reports: list[Report] = [pickle.loads(answer) for answer in answers if isinstance(answer, bytes)]
        self.under_way = sum(report.under_way for report in reports)
        return [each for report in reports for each in report.finished]

    def carry_out(self, tasks: Sequence[Task], starts_small: bool = False) -> Generator[Finished, None, None]:
        job = uuid.uuid4().hex
        with self._connect() as client:
            for address, answer in _ask_workers(client, _code_here).items():
                if fault := _unfitness(answer):
                    raise MindbenchError(f"The Dask worker at {address} {fault}")
            batches = batches_of(tasks, max(1, sum(client.nthreads().values())), starts_small)
            try:
                yield from self._see_through(client, job, tasks, batches[::-1])
            finally:
                if client.status == "running":
                    with contextlib.suppress(OSError):
                        _ask_workers(client, partial(_call_off_here, job))

    def _see_through(
        self, client: Any, job: str, tasks: Sequence[Task], waiting: list[Batch]
    ) -> Generator[Finished, None, None]:
        has_plugin = any(task.hosts for task in tasks)
        unfinished = set(range(len(tasks)))
        running = dict[Any, Batch]()
        next_look = time.monotonic()
        next_report = next_look + _SECONDS_BETWEEN_REPORTS
        while unfinished:
            while waiting and len(running) < _IN_FLIGHT:
                batch = waiting.pop()
                parcel = _Parcel(_play_here, _CODE, job, pickle.dumps(batch))
                running[client.submit(pickle.loads, parcel.sealed(), pure=False)] = batch
            time.sleep(HEARTBEAT)
            if client.status != "running":
                lost = TaskResult(error="The connection to the scheduler was lost.")
                yield [(place, lost) for place in sorted(unfinished)]
                return
            if time.monotonic() > next_look:
                self.holdup = self._find_holdup(client, has_plugin)
                next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
            heard: Finished = []
            if time.monotonic() > next_report:
                heard += self._hear_from_workers(client, job)
                next_report = time.monotonic() + _SECONDS_BETWEEN_REPORTS
            for future in [future for future in running if future.done()]:
                batch = running.pop(future)
                heard += _results(future, batch.only([place for place in batch.tasks if place in unfinished]), waiting)
            finished = {place: result for place, result in heard if place in unfinished}
            unfinished -= finished.keys()
            yield list(finished.items())
