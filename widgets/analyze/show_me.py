"""The menu of a sweep's runs that are worth watching."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu

from model.experiments.notable_runs import by_ending, ending_title, seconds_of, typical
from model.experiments.sweeps import SweepPlan, SweepRun
from widgets.common import add_action


def offer_runs(menu: QMenu, plan: SweepPlan, runs: Sequence[SweepRun], open_run: Callable[[SweepRun], None]) -> None:
    endings = by_ending(plan, runs)
    if not endings:
        menu.addAction("Every run failed").setEnabled(False)
        return

    def open_typical(some: list[SweepRun]) -> None:
        open_run(typical(some))

    tooltip = "Of the runs that ended in the commonest way, the nearest to the middle in all its metrics."
    add_action(menu, "A typical run", partial(open_typical, next(iter(endings.values()))), tooltip)
    finished = [run for run in runs if run.error is None]
    length = partial(seconds_of, plan)
    shortest = min(finished, key=length)
    longest = max(finished, key=length)
    for title, run in (("The shortest", shortest), ("The longest", longest)):
        action = add_action(menu, f"{title} ({length(run):g} s)", partial(open_run, run))
        if length(shortest) == length(longest):
            action.setEnabled(False)
            action.setToolTip("All the runs lasted as long.")
    if plan.scenario.outcomes or len(endings) > 1:
        menu.addSeparator()
        for ending, some in endings.items():
            title = f"{ending_title(plan, ending)} ({len(some)} of {len(finished)})"
            add_action(menu, title, partial(open_typical, some), "A typical one of the runs that ended so.")
