"""The form for a situation's moment: who is there, what the agent believes of them, and what it is doing."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QMenu

from model.records.contexts import Decision
from model.schema.base import Path
from model.schema.moments import BelievedEntity, Moment
from model.schema.paths import changed, exists, get, put
from model.schema.project import find
from model.schema.situations import Situation
from model.situations import making
from model.situations.naming import choice_words
from widgets.common import Choice, add_action, button, column, discard, holding, label, menu_button, row, tip
from widgets.document import Document
from widgets.forms.editor import Editor
from widgets.forms.form import Fields
from widgets.forms.lines import NumberLine

_OF_THE_AGENT = ("name", "values", "type", "faction", "position", "heading")
_OF_ANOTHER = ("name", "values", "in_view", "age", "type", "faction", "position", "heading")


class MomentForm(Editor):
    """It shows one subject at a time: an entity, a faction or the world. Its path is the situation's."""

    picked = Signal()

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self._subject: Path = ()
        """Within the moment."""
        self._fields: Fields | None = None
        self._built_for: object = None
        self.subjects = Choice(12)
        self.subjects.setToolTip(tip("Whose values are shown below. A click in the picture picks one too."))
        self.subjects.on_pick(self._pick)
        self.adder = menu_button(
            "plus", "Add", "Add someone or something that the agent knows of", self._offer_newcomers
        )
        self.remover = button("close", "", "Remove it from this situation", self._remove)
        self.distance = NumberLine(document, path, self._move)
        self.distance.setToolTip(tip("How far it is from the agent. (m)"))
        self.doing = Choice(12)
        self.doing.setToolTip(tip("What the agent is already running, which momentum favours."))
        self.doing.on_pick(
            lambda choice: self._edit("Change what it is doing", lambda own: making.doing_only(own, *choice))
        )
        self.keys = menu_button("key-outline", "Keys", "The keys that the agent holds", self._offer_keys)
        self._distance_row = holding(row(self.distance, label("m", "muted"), None))
        self._mind_row = holding(row(self.doing, self.keys))
        self._form = QFormLayout()
        for title, editor in (("Distance", self._distance_row), ("Is doing", self._mind_row)):
            heading = label(title)
            heading.setMinimumWidth(heading.fontMetrics().horizontalAdvance("Movement class"))
            self._form.addRow(heading, editor)
        self._body = column()
        self.setLayout(column(row(self.subjects, self.remover, self.adder), self._form, self._body, None, spacing=4))
        self.pick_entity(self._moment.agent)

    @property
    def _moment(self) -> Moment:
        situation: Situation = self.value
        return situation.moment

    @property
    def entity(self) -> BelievedEntity | None:
        is_entity = self._subject[:1] == ("entities",) and exists(self._moment, self._subject)
        return get(self._moment, self._subject) if is_entity else None

    def pick_entity(self, entity_id: str) -> None:
        ids = [each.entity for each in self._moment.entities]
        self._pick(("entities", ids.index(entity_id)) if entity_id in ids else ("world",))

    def _pick(self, subject: Path) -> None:
        self.document.flush()
        self._subject = subject
        self.refresh()
        self.picked.emit()

    def _edit(self, title: str, change: Callable[[Moment], Moment]) -> None:
        path = (*self.path, "moment")
        self.document.edit(title, self.path, lambda project: put(project, path, change(get(project, path))))

    def _offer_newcomers(self, menu: QMenu) -> None:
        for newcomer in making.newcomers(self.document.project, self._moment):
            add_action(menu, newcomer[0], partial(self._add, *newcomer))

    def _add(self, name: str, type_id: str | None, faction: str | None) -> None:
        self._edit(
            "Add to a situation", lambda own: making.with_entity(self.document.project, own, name, type_id, faction)
        )
        self.pick_entity(self._moment.entities[-1].entity)

    def _remove(self) -> None:
        if entity := self.entity:
            self.pick_entity(self._moment.agent)
            kept = tuple(each for each in self._moment.entities if each.entity != entity.entity)
            self._edit("Remove from a situation", partial(changed, entities=kept))

    def _move(self, metres: float | None) -> None:
        if not self.is_gone and (entity := self.entity) and metres is not None:
            position = making.at_distance(self._moment, entity, metres)
            self.document.set((*self.path, "moment", *self._subject, "position"), position)

    def _offer_keys(self, menu: QMenu) -> None:
        for key in self.document.project.keys:
            is_held = making.holds_key(self._moment, key.id)
            toggle = partial(making.with_key, key=key.id, is_held=not is_held)
            action = add_action(menu, key.label(), partial(self._edit, "Change its keys", toggle))
            action.setCheckable(True)
            action.setChecked(is_held)

    def show_doings(self, decision: Decision | None) -> None:
        """It offers each solo on its best target."""
        running = next(
            ((each.behavior, each.target) for each in self._moment.doings if each.running and not each.goal), None
        )
        contexts = sorted(decision.contexts if decision else (), key=lambda each: each.score)
        best = {each.behavior.id: each.target for each in contexts if each.role == "solo" and each.cycle == "update"}
        choices = dict.fromkeys(filter(None, [running, *sorted(best.items())]))
        options = [(each, choice_words(self.document.project, self.value, *each)) for each in choices]
        self.doing.show_options([((None, None), "Nothing"), *options], running or (None, None))

    def _options(self) -> list[tuple[Path, str]]:
        project = self.document.project
        moment = self._moment
        owners = {item.owner for item in project.properties}
        listed = sorted(enumerate(moment.entities), key=lambda pair: pair[1].entity != moment.agent)
        options: list[tuple[Path, str]] = [
            (("entities", place), each.label()) for place, each in listed if each.is_known
        ]
        for place, each in enumerate(moment.factions):
            if faction := find(project.factions, each.faction):
                options.append((("factions", place), f"Faction: {faction.label()}"))
        if "world" in owners or not options:
            options.append((("world",), "The world"))
        return options

    def refresh(self) -> None:
        options = self._options()
        if self._subject not in dict(options):
            self._subject = options[0][0]
        self.subjects.show_options(options, self._subject)
        entity = self.entity
        is_agent = entity is not None and entity.entity == self._moment.agent
        is_another = entity is not None and not is_agent
        self.remover.setVisible(is_another)
        self.keys.setVisible(bool(self.document.project.keys))
        self._form.setRowVisible(self._distance_row, is_another)
        self._form.setRowVisible(self._mind_row, is_agent)
        if entity:
            metres = making.distance_to(self._moment, entity)
            self.distance.show_number(None if metres is None else round(metres, 2))
        if self._fields is None or self._built_for != (self._subject, is_agent):
            self._build(is_agent)
        assert self._fields is not None
        self._fields.refresh()

    def _build(self, is_agent: bool) -> None:
        if self._fields:
            discard(self._fields)
        names = {"entities": _OF_THE_AGENT if is_agent else _OF_ANOTHER, "factions": ("values", "stances", "in_play")}
        path = (*self.path, "moment", *self._subject)
        self._built_for = (self._subject, is_agent)
        self._fields = Fields(self.document, path, names.get(str(self._subject[0]), ("values",)), wraps=False)
        self._body.addWidget(self._fields)
