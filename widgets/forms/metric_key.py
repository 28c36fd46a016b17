"""Choosing one of a scenario's metrics, its own or a built-in one."""

from model.experiments.metrics import metric_titles
from widgets.forms.simple import ChoiceEditor


class MetricKeyEditor(ChoiceEditor):
    def options(self) -> dict[str, str]:
        project = self.document.project
        return {"": "Every win rate", **metric_titles(project, project.scenarios[int(self.path[1])])}
