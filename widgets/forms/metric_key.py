"""Choosing one of a scenario's metrics, its own or a built-in one."""

from model.experiments.metrics import metric_titles
from model.schema.balance import MetricGoal
from widgets.forms.simple import ChoiceEditor


class MetricKeyEditor(ChoiceEditor):
    def options(self) -> dict[str, str]:
        # Listing them goes through the whole project, which is too slow for a field that is not on show.
        if not self.spec.applies_to(self.holder):
            return {}
        project = self.document.project
        titles = metric_titles(project, project.scenarios[int(self.path[1])])
        if isinstance(self.holder, MetricGoal):
            # Who wins and how soon are the usual goals, and would come after a line for every behavior.
            return dict(sorted(titles.items(), key=lambda pair: pair[0].startswith(("time.", "lost.", "dealt."))))
        return {"": "Every win rate", **titles}
