"""Teach: whether it recovers from spoilt numbers, and how long it takes."""

import random
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.figures import Figure
from model.rescoring.rescorer import Rescorer
from model.schema.paths import changed, get
from model.schema.project import Project
from model.schema.situations import Situation
from model.simulation.engine import Simulation
from model.situations.capturing import capture
from model.situations.verdicts import exact_verdicts, wish_of
from model.tuning.sampling import Sample, SampledDecision, take_sample
from model.tuning.teaching import teach
from model.tuning.tunables import tunables_of, with_changes
from model.tuning.values import varied
from projects import open_project

_EXAMPLES = ("first-steps", "heist", "village", "zombies", "squad")
_TRIALS_EACH = 20
_POOL = 150
_MOST_SPOILINGS = 5000


@dataclass(frozen=True)
class _Trial:
    spoilt: Project
    """With situations that the original satisfies, of which some now fail."""
    count: int
    """Of the numbers that were spoilt."""
    unseen: Sample


def _spoil(project: Project, count: int, chance: random.Random) -> Project | None:
    """Weights and exponents by a factor of 1.5 to 4, and others by 20 to 80% of their scale. No curve is turned."""
    for tunable in chance.sample(tunables_of(project), count):
        side = chance.choice((-1, 1))
        if tunable.scale:
            value = tunable.value + side * chance.uniform(0.2, 0.8) * tunable.scale
        else:
            value = tunable.value * chance.uniform(1.5, 4) ** side
        use = tunable.uses[0]
        if use.consideration is not None and varied(get(project, use.path[:6]), use.key, value) is None:
            return None
        project = with_changes(project, {tunable: value})
    return project


def _pool(sample: Sample) -> dict[SampledDecision, Situation]:
    """A quarter of the sample, as situations. Under a draw, only a choice of the best score can be asked for again."""
    winners = [sample.now.winner(case) for case in range(len(sample.others))]
    fit = [each for each, best in zip(sample.others, winners, strict=True) if best and best == each.record.winner]
    chosen = set(random.Random(0).sample(fit, min(len(fit), _POOL)))
    pool = {}
    simulation = None
    for each in filter(chosen.__contains__, fit):
        if simulation is None or simulation.setup is not each.setup:
            simulation = Simulation(each.setup)
            simulation.think()
        while simulation.state.tick < each.record.tick:
            simulation.act()
            simulation.think()
        pool[each] = capture(simulation, each.record.agent, each.record.cycle)
    return pool


def _trial(sample: Sample, pool: dict[SampledDecision, Situation], size: int, seed: int) -> _Trial:
    chance = random.Random(seed)
    kept = chance.sample(list(pool), size)
    # A copy of each moment, so that no record of it is remembered from an earlier trial.
    situations = [
        changed(pool[each], id=f"kept_{place}", moment=pool[each].moment.model_copy())
        for place, each in enumerate(kept)
    ]
    original = changed(sample.project, situations=tuple(situations))
    rescorer = Rescorer([each.record for each in kept], [wish_of(each) for each in situations])
    count = chance.randint(1, 3)
    for _ in range(_MOST_SPOILINGS):
        spoilt = _spoil(original, count, chance)
        if spoilt and not rescorer.score(spoilt).holds.all():
            return _Trial(spoilt, count, Sample(sample.project, [each for each in sample.others if each not in kept]))
    raise RuntimeError(f"No spoiling made a situation fail, on seed {seed}.")


def _sample_of(example: str) -> Sample:
    return take_sample(changed(open_project(f"example:{example}")[0], situations=()))


def _agreement(unseen: Sample, project: Project) -> float:
    return 100 * (1 - len(unseen.changed_by(project)) / len(unseen.others))


def recovery() -> Iterator[Figure]:
    rows = []
    for place, example in enumerate(_EXAMPLES):
        sample = _sample_of(example)
        pool = _pool(sample)
        recovered = 0
        for seed in range(place * _TRIALS_EACH, (place + 1) * _TRIALS_EACH):
            trial = _trial(sample, pool, 20, seed)
            found = teach(trial.spoilt)
            proposals = found.proposals
            # Not on Teach's word: each situation is decided afresh, as `mindbench test` does.
            if proposals and all(verdict.holds for _each, verdict in exact_verdicts(proposals[0].project)):
                recovered += 1
                agreements = (_agreement(trial.unseen, each) for each in (trial.spoilt, proposals[0].project))
                rows.append((trial.count, len(proposals[0].changes), *agreements))
        yield Figure(f"Recovered in {example}", recovered, f"of {_TRIALS_EACH}")
    (spoilt, mended, before, after) = (statistics.fmean(column) for column in zip(*rows, strict=True))
    more = sum(row[1] > row[0] for row in rows)
    yield Figure("Recovered in all", len(rows), "of 100", at_least=95)
    yield Figure("Numbers spoilt", spoilt, "a trial")
    yield Figure("Numbers changed", mended, "a trial", detail=f"more than were spoilt in {more}")
    yield Figure("Unseen decisions as in the original, spoilt", before, "%")
    yield Figure("Unseen decisions as in the original, taught", after, "%")


def teaching() -> Iterator[Figure]:
    """In processor time, from the project to confirmed proposals."""
    for example in ("heist", "village", "squad"):
        started = time.process_time()
        sample = _sample_of(example)
        sampling = time.process_time() - started
        pool = _pool(sample)
        seconds = []
        for seed in range(5):
            trial = _trial(sample, pool, 50, seed)
            started = time.process_time()
            teach(trial.spoilt)
            seconds.append(time.process_time() - started)
        detail = f"slowest of 5: {max(seconds):.2f}"
        yield Figure(f"Teaching 50 situations of {example}", statistics.median(seconds), "s", at_most=3, detail=detail)
        yield Figure(f"Sampling other decisions of {example}", sampling, "s")
