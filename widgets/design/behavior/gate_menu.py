"""The ready-made gates that 'Only if' offers."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QMenu

from model.checking.preview import is_yes_or_no
from model.checking.shapes import RISING
from model.formula import tree as t
from model.formula.syntax import quoted
from model.schema.base import Path
from model.schema.behaviors import Input
from model.schema.curves import Curve, StepCurve
from model.schema.language import inputs_for, scope_in
from model.schema.project import Project
from model.schema.properties import NumberProperty
from model.wording.phrases import ABOUT_A_PLACE, PLACE_GROUP, Phrase, phrases_for
from model.wording.query_menus import QueryMenus
from widgets.common import add_action
from widgets.design.behavior.reading import with_consideration
from widgets.document import Document
from widgets.forms.phrase_menu import Queries, fill_with_phrases
from widgets.forms.query_dialog import ask_for_query

_READY = {
    "is_enemy(target)": "An enemy",
    "is_ally(target)": "An ally",
    "in_view(target)": "In view",
    "line_of_sight(target)": "In line of sight",
    "target.reserved_by == none or target.reserved_by == self": "Not reserved by another",
}
_READY_FOR_PLACES = {
    **{ABOUT_A_PLACE[key].formula: ABOUT_A_PLACE[key].label for key in ("hidden", "shot", "any_shot", "reachable")},
    "line_of_sight(target)": "In line of sight",
}
_MOST_TYPES_UNFOLDED = 8
_BELOW = StepCurve(below=1, above=0)


def _numbers(project: Project, phrases: dict[str, Phrase]) -> Iterator[Phrase]:
    """The numbers that are most often held to a limit."""
    properties = [item for item in project.properties if isinstance(item, NumberProperty) and item.owner == "entity"]
    formulas = ["distance(target)", *(f"{who}.{item.id}" for who in ("self", "target") for item in properties)]
    yield from (each for each in phrases.values() if each.group == PLACE_GROUP and each.high != 1)
    for formula in (*formulas, "age(target)", "since_ran()"):
        if formula in phrases:
            yield phrases[formula]


def fill_with_gates(menu: QMenu, document: Document, pool: Path) -> None:
    project = document.project
    behavior = project.behaviors[int(pool[1])]
    phrases = {each.formula: each for each in phrases_for(project, scope_in(behavior, t.SCORABLE))}
    taken = {each.input for each in behavior.considerations}
    read = {each.formula for each in project.inputs if each.id in taken}

    def add(source: Input | Phrase, name: str = "", curve: Curve = RISING) -> None:
        document.edit("Add condition", pool, lambda project: with_consideration(project, pool, source, curve, name))

    def add_limit(source: Phrase, curve: Curve) -> None:
        add(source, curve=curve)
        document.reveal((*pool, len(behavior.considerations), "curve", "threshold"))

    def offer(within: QMenu, formula: str, name: str) -> None:
        if formula in phrases and formula not in read:
            add_action(within, name, partial(add, phrases[formula], name), formula)

    if behavior.places:
        for formula, name in _READY_FOR_PLACES.items():
            offer(menu, formula, name)
        menu.addSeparator()
    elif behavior.targets_others:
        for formula, name in _READY.items():
            offer(menu, formula, name)
        menu.addSeparator()
        types = menu.addMenu("Of a type") if len(project.all_types()) > _MOST_TYPES_UNFOLDED else menu
        for kind in project.all_types():
            offer(types, f"is_a(target, {quoted(kind.id)})", f"Of type {kind.label()}")
        menu.addSeparator()
    numbers = list(_numbers(project, phrases))
    if behavior.targets_only_self:
        numbers = [each for each in numbers if "target" not in each.formula]
    for title, curve in (("A number is below…", _BELOW), ("A number is at least…", StepCurve())):
        submenu = menu.addMenu(title)
        for phrase in numbers:
            add_action(submenu, phrase.label, partial(add_limit, phrase, curve))
    own = [each for each in inputs_for(project, behavior) if each.id not in taken and is_yes_or_no(project, each)]
    if own:
        submenu = menu.addMenu("This project's")
        for each in own:
            add_action(submenu, each.label(), partial(add, each))
    scope = scope_in(behavior, t.BOOLEAN)
    fill_with_phrases(menu.addMenu("Something else"), [each for each in phrases_for(project, scope) if each.group], add)
    ask = partial(ask_for_query, menu.parentWidget() or menu, document)
    Queries(document, partial(QueryMenus.at, project, pool, scope), ask).offer(menu, t.BOOLEAN, add)
