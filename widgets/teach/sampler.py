"""The sample of other decisions, kept for as long as only the situations and the locked numbers change."""

from model.decision.hosts import HostFunctions
from model.schema.paths import changed
from model.schema.project import Project
from model.schema.protection import protected_numbers, with_protection
from model.tuning.sampling import Sample, SampledDecision, take_sample
from widgets.teach.work_bar import Tell


def _as_played(project: Project) -> Project:
    project = changed(project, situations=())
    for path in list(protected_numbers(project)):
        project = with_protection(project, path, is_wanted=False)
    return project


class Sampler:
    def __init__(self) -> None:
        self._kept: tuple[object, list[SampledDecision]] = (None, [])

    def sample(self, project: Project, hosts: HostFunctions, tell: Tell) -> Sample:
        """It plays the scenarios, so call it off the interface thread."""
        source = (_as_played(project), hosts)
        (kept_for, decisions) = self._kept
        if source == kept_for:
            return Sample(project, decisions)
        sample = take_sample(project, hosts, lambda share: tell("Watching the scenarios…", share))
        self._kept = (source, sample.decisions)
        return sample
