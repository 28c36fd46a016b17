"""One situation: what it asks for, its verdict, its picture, its scores and its moment."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout

from model.places import point_named
from model.records.contexts import Decision
from model.records.decisions import DecisionRecord
from model.records.score_groups import BehaviorScores
from model.schema.base import Path
from model.schema.paths import get, put
from model.schema.project import Project
from model.schema.reuse.resolving import resolved
from model.schema.reuse.variants import positions_of
from model.schema.situations import Situation
from model.schema.specs import specs_of
from model.situations import making
from model.situations.naming import target_name, with_demand
from model.situations.scoring import record
from model.situations.verdicts import judge
from widgets.common import Choice, button, column, holding, label, row, tip
from widgets.document import Document
from widgets.forms.editor import Editor
from widgets.forms.fold import Fold
from widgets.forms.form import Fields
from widgets.forms.simple import ChoiceEditor, ReferenceEditor
from widgets.simulate.panels.score_tree import ScoreTree
from widgets.situations.count import color_of, headline
from widgets.situations.moment_form import MomentForm
from widgets.situations.picture import MomentPicture

_PLACES_OFFERED = 8
_TWO_COLUMNS_FROM = 760
_MOVING = ("move", None)


class _DemandEditor(ChoiceEditor):
    def commit(self, value: object) -> None:
        path = self.path[:-1]
        self.document.edit(
            "Change a situation",
            self.path,
            lambda project: put(project, path, with_demand(project, get(project, path), self.spec.name, value)),
        )


class _BehaviorEditor(_DemandEditor, ReferenceEditor):
    pass


class _TargetEditor(_DemandEditor):
    """It offers the targets that the behavior has here, and of places the best few."""

    targets: tuple[str, ...] = ()

    def options(self) -> dict[str, str]:
        situation = self.holder
        assert isinstance(situation, Situation)
        own = self.value and (situation.moment.entity(self.value) or point_named(self.value) is not None)
        return {each: target_name(situation, each) for each in ((self.value, *self.targets) if own else self.targets)}


class SituationDetail(Editor):
    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self._scored_with: Project | None = None
        self._holds: bool | None = None
        self.headline = label(role="title")
        self.reason = label(wrap=True)
        self.fill_in = button(
            "playlist-plus",
            "Fill in starting values",
            "For the properties that were added after this was kept",
            self._fill_in,
        )
        self.picture = MomentPicture()
        self.picture.setFixedHeight(230)
        self.picture.setToolTip(tip("What the agent believes. Those that it cannot see are faint."))
        self._tool: tuple[str, str | None] = _MOVING
        self.tools = Choice(16)
        self.tools.setToolTip(tip("What a drag in the picture does."))
        self.tools.on_pick(self._take_tool)
        self._tool_row = holding(row(label("Drag to", "muted"), self.tools, None))
        self.target = _TargetEditor(document, (*path, "target"), specs_of(Situation)["target"])
        names = ("name", "archetype", "expects", "behavior", "target")
        special = {
            "expects": _DemandEditor(document, (*path, "expects"), specs_of(Situation)["expects"]),
            "behavior": _BehaviorEditor(document, (*path, "behavior"), specs_of(Situation)["behavior"]),
            "target": self.target,
        }
        self._demand = Fields(document, path, names, special, wraps=False)
        self._more = Fold("More", partial(Fields, document, path, ("id", "notes")))
        self._more.header.addStretch()
        self.scores = ScoreTree()
        self.scores.setMinimumHeight(240)
        self.scores.hint = "There are no scores."
        self.scores.opened.connect(self._open_behavior)
        self.form = MomentForm(document, path)
        self.form.picked.connect(self._show_pick)
        self.picture.picked.connect(self.form.pick_entity)
        self.picture.dragged.connect(self._move)
        self.picture.painted.connect(self._paint)
        decision = column(self._demand, self._more, self.scores)
        decision.setStretch(2, 1)
        self._sides = row(holding(decision), holding(column(self._tool_row, self.picture, self.form)), spacing=16)
        self._sides.setDirection(QBoxLayout.Direction.TopToBottom)
        whole = column(row(self.headline, None, self.fill_in), self.reason, self._sides, margin=8)
        whole.setStretch(2, 1)
        self.setLayout(whole)

    def fit(self, width: int) -> None:
        """Side by side where there is room."""
        is_wide = width >= _TWO_COLUMNS_FROM
        self._sides.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)
        for side in range(2):
            self._sides.setStretch(side, int(is_wide))

    def refresh(self) -> None:
        if self.document.project is not self._scored_with:
            self._score()
        self.headline.setStyleSheet(f"color: {color_of(self._holds)}")
        self._demand.refresh()
        self._more.refresh()
        self.form.refresh()
        self._show_pick()
        self._take_tool(self._tool)

    def _take_tool(self, tool: tuple[str, str | None]) -> None:
        terrain_types = self.document.project.terrain_types
        options: dict[tuple[str, str | None], str] = {_MOVING: "Move someone"}
        if terrain_types and self.value.moment.map != "answers_only":
            options |= {("paint", each.id): f"Paint {each.label()}" for each in terrain_types}
            options["paint", None] = "Paint open ground"
        self._tool = tool if tool in options else _MOVING
        self.tools.show_options(options.items(), self._tool)
        self._tool_row.setVisible(len(options) > 1)
        self.picture.is_painting = self._tool != _MOVING
        self.picture.setCursor(Qt.CursorShape.CrossCursor if self.picture.is_painting else Qt.CursorShape.ArrowCursor)

    def _paint(self, point: complex, stroke: object) -> None:
        path = (*self.path, "moment", "map")
        self.document.edit(
            "Paint a situation's map",
            path,
            lambda project: put(project, path, making.map_with(project, get(project, self.path), point, self._tool[1])),
            gesture=stroke,
        )

    def _score(self) -> None:
        project = self._scored_with = self.document.project
        situation: Situation = self.value
        made = record(project, situation)
        verdict = judge(project, situation, made)
        self.headline.setText(headline(verdict))
        self._holds = verdict.holds
        self.reason.setText(verdict.reason)
        self.fill_in.setVisible(verdict.holds is None and bool(making.untold(project, situation.moment)))
        self.picture.show_moment(project, situation, filter(None, [situation.target]))
        decision = Decision(made, resolved(project)) if isinstance(made, DecisionRecord) else None
        self.form.show_doings(decision)
        listed = []
        if decision:
            listed = [BehaviorScores(decision, each, range(len(each.targets))) for each in decision.record.behaviors]
            own = [each for each in decision.contexts if each.behavior.id == situation.behavior]
            own.sort(key=lambda each: -each.score)
            has_places = bool(own) and own[0].point is not None
            self.target.targets = tuple(each.target for each in (own[:_PLACES_OFFERED] if has_places else own))
        self.scores.show_scores(listed)

    def _show_pick(self) -> None:
        entity = self.form.entity
        self.picture.picked_entity = entity.entity if entity else None
        self.picture.update()

    def _move(self, entity: str, position: tuple[float, float], gesture: object) -> None:
        ids = [each.entity for each in self.value.moment.entities]
        if entity in ids:
            self.document.set((*self.path, "moment", "entities", ids.index(entity), "position"), position, gesture)

    def _fill_in(self) -> None:
        filled = making.filled_in(self.document.project, self.value.moment)
        self.document.edit(
            "Fill in a situation", self.path, lambda project: put(project, (*self.path, "moment"), filled)
        )

    def _open_behavior(self, behavior_id: str, consideration_id: str | None) -> None:
        behaviors = self.document.project.behaviors
        place = positions_of(behaviors)[behavior_id]
        ids = [each.id for each in behaviors[place].considerations]
        inside = ("considerations", ids.index(consideration_id)) if consideration_id in ids else ()
        self.document.reveal(("behaviors", place, *inside))
