"""Choosing one of a scenario's metrics, its own or a built-in one."""

from model.experiments.metrics import metric_titles
from widgets.forms.simple import ChoiceEditor


class MetricKeyEditor(ChoiceEditor):
    def options(self) -> dict[str, str]:
        # Listing them goes through the whole project, which is too slow for a field that is not on show.
        if not self.spec.applies_to(self.holder):
            return {}
        project = self.document.project
        return {"": "Every win rate", **metric_titles(project, project.scenarios[int(self.path[1])])}
