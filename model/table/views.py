"""The views of the balance table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from model.records.tally import Tally
from model.schema.archetypes import Archetype
from model.schema.base import Model, Path
from model.schema.behaviors import Behavior, Consideration, Cooldown
from model.schema.constants import Constant
from model.schema.curves import PolynomialCurve, StepCurve
from model.schema.entity_types import EntityType
from model.schema.numbers import behaviors_run_by
from model.schema.paths import get
from model.schema.project import Project, find
from model.schema.reuse.sources import is_through_archetype
from model.schema.reuse.values import overrides_made
from model.schema.specs import specs_of
from model.table.cells import BLANK, Cell, cell_at, field_of, origin_text, unit_of
from model.table.listing import Namer, listed_numbers, number_properties
from model.table.sheet import Column, Row, Sheet

_MOST_CURVES_IN_A_CELL = 8
_NO_BEHAVIORS = "There are no behaviors yet. Add one with New, in the Project panel, and its numbers will be here."
_NONE_OF_ITS_OWN = "This archetype has no behaviors. Open it, and give it a behavior set."


def _number_column(owner: type[Model], *field: str, title: str = "") -> Column:
    spec = specs_of(owner)[field[-1]]
    title = title or spec.title
    return Column(
        title=f"{title} ({spec.hint.unit})" if spec.hint.unit else title,
        about=spec.description,
        cell=lambda project, row: cell_at(project, (*row.path, *field)),
    )


def _text_column(title: str, about: str, characters: int, text: Callable[[Project, Row], str]) -> Column:
    return Column(
        title, about, lambda project, row: Cell(text=text(project, row), editor=row.editor), characters, False
    )


def _behavior_rows(project: Project, archetype: str) -> Iterator[tuple[Behavior, Row]]:
    """All behaviors as they are written, or one archetype's as it has them."""
    ids = [each.id for each in project.archetypes]
    prefix: Path = ("archetypes", ids.index(archetype)) if archetype else ()
    for place in behaviors_run_by(project, ids.index(archetype)) if archetype else range(len(project.behaviors)):
        behavior = project.behaviors[place]
        path = ("behaviors", place)
        yield behavior, Row(behavior.label(), (*prefix, *path), path, behavior.id, behavior.color)


def _run_columns(tally: Tally, archetype: str | None) -> list[Column]:
    def time(project: Project, row: Row) -> Cell:
        share = tally.share_of_time(get(project, row.editor).id, archetype)
        if share is None:
            return BLANK
        return Cell(share * 100, "<1%" if 0 < share < 0.005 else f"{share:.0%}", bar=min(share, 1))

    def wins(project: Project, row: Row) -> Cell:
        return Cell(tally.wins_of(get(project, row.editor).id, archetype))

    return [
        Column("Time", "The share of the agents' time that it was running, in the last run.", time),
        Column("Won", "How often it was chosen afresh in the last run, or for a tandem, fired.", wins, 6),
    ]


def _curves(project: Project, row: Row) -> Cell:
    considerations = get(project, row.path).considerations[:_MOST_CURVES_IN_A_CELL]
    return Cell(curves=tuple(each.curve for each in considerations), editor=row.editor)


def _behaviors(project: Project, archetype: str, tally: Tally | None) -> Sheet:
    columns = [_number_column(Behavior, "weight")]
    if tally:
        columns += _run_columns(tally, archetype or None)
    columns += [_number_column(Behavior, "rank"), _number_column(Cooldown, "cooldown", "duration")]
    if not archetype:
        columns.append(_number_column(Behavior, "retry_delay"))
    most = max((len(behavior.considerations) for behavior in project.behaviors), default=0)
    characters = 2 + 6 * min(most, _MOST_CURVES_IN_A_CELL)
    columns.append(Column("Curves", "Those of its considerations, in order.", _curves, characters, False))
    rows = [row for _behavior, row in _behavior_rows(project, archetype)]
    return Sheet("Behavior", rows, columns, _NONE_OF_ITS_OWN if archetype else _NO_BEHAVIORS)


def _input_text(project: Project, row: Row) -> str:
    consideration: Consideration = get(project, row.editor)
    read = find(project.inputs, consideration.input)
    if read is None:
        return consideration.input
    return f"{read.label()} ({read.unit})" if read.unit else read.label()


def _curve_columns(project: Project) -> Iterator[Column]:
    """Only for the numbers that some curve of the project has."""
    overrides = (override for archetype in project.archetypes for override in archetype.overrides)
    kinds = {type(each.curve) for behavior in project.behaviors for each in behavior.considerations}
    kinds |= {type(each.curve) for override in overrides for each in override.considerations if each.curve}
    used = {name for kind in kinds for name in specs_of(kind)}
    for owner in (PolynomialCurve, StepCurve):
        for name, spec in specs_of(owner).items():
            if spec.shape == "number" and name in used:
                yield _number_column(owner, "curve", name)


def _considerations(project: Project, archetype: str, _tally: Tally | None) -> Sheet:
    rows = [
        Row(
            title=f"{row.title} › {each.label()}",
            path=(*row.path, "considerations", place),
            editor=(*row.editor, "considerations", place),
            words=f"{behavior.id} {each.id} {each.input}",
            color=row.color,
        )
        for behavior, row in _behavior_rows(project, archetype)
        for place, each in enumerate(behavior.considerations)
    ]
    about = specs_of(Consideration)["curve"].description
    columns = [
        _number_column(Consideration, "low"),
        _number_column(Consideration, "high"),
        Column("Curve", about, lambda project, row: cell_at(project, (*row.path, "curve")), 19, False),
        *_curve_columns(project),
        _text_column("Looks at", "The input that it reads, whose unit From and To are in.", 24, _input_text),
    ]
    return Sheet("Consideration", rows, columns, "There are no considerations here. Open a behavior, and add one.")


def _own_rows(owner: type[Model], path: Path = (), above: str = "") -> Iterator[Row]:
    for name, spec in specs_of(owner).items():
        if spec.shape in ("number", "whole"):
            unit = f" ({spec.hint.unit})" if spec.hint.unit else ""
            yield Row(f"{above}{spec.title}{unit}", (*path, name), ())
        elif spec.shape == "model":
            yield from _own_rows(spec.classes[0], (*path, name), f"{spec.title} › ")


def _rows_in(behavior: Behavior, place: int) -> Iterator[Row]:
    """All that an archetype can override in a behavior, the weight first."""

    def row(title: str, editor: Path, *field: str) -> Row:
        return Row(f"{behavior.label()} › {title}", (*editor, *field), editor, behavior.id, behavior.color)

    path = ("behaviors", place)
    yield row("Weight", path, "weight")
    yield row("Rank", path, "rank")
    yield row("Cooldown (s)", path, "cooldown", "duration")
    for index, each in enumerate(behavior.considerations):
        for name, title in (("low", "From"), ("high", "To"), ("curve", "Curve")):
            yield row(f"{each.label()} › {title}", (*path, "considerations", index), name)


def _archetype_column(project: Project, place: int, behaviors: frozenset[int]) -> Column:
    def cell(project: Project, row: Row) -> Cell:
        path = ("archetypes", place, *row.path)
        if row.path[0] == "behaviors":
            return cell_at(project, path) if row.path[1] in behaviors else BLANK
        holder = project.archetypes[place]
        for name in map(str, row.path):
            if holder is None or not specs_of(type(holder))[name].applies_to(holder):
                return BLANK
            holder = getattr(holder, name)
        return cell_at(project, path)

    archetype = project.archetypes[place]
    parent = find(project.archetypes, archetype.parent)
    about = f"A variant of {parent.label()}." if parent else "An archetype."
    return Column(archetype.label(), about, cell, 10, editor=("archetypes", place))


def _archetypes(project: Project, scope: str, _tally: Tally | None) -> Sheet:
    places = range(len(project.archetypes))
    can_do = [frozenset(behaviors_run_by(project, place)) for place in places]
    overridden = {path[2:] for place in places for path in overrides_made(project, place)}
    with_overrides = {path[1] for path in overridden if path[0] == "behaviors"}
    columns = [_archetype_column(project, place, can_do[place]) for place in places]
    rows = [row for row in _own_rows(Archetype) if any(column.cell(project, row).path for column in columns)]
    for place in sorted(frozenset().union(*can_do)):
        weight_first = _rows_in(project.behaviors[place], place)
        rows.append(next(weight_first))
        if scope == "all" or place in with_overrides:
            rows += (row for row in weight_first if scope == "all" or row.path in overridden)
    hint = "There are no archetypes yet. Add one with New, in the Project panel."
    if scope == "overrides" and places:
        rows = [row for row in rows if row.path in overridden]
        hint = "Nothing is overridden yet. Show the weights, and type over one in an archetype's column."
    return Sheet("Number", rows, columns, hint)


def _types(project: Project, _scope: str, _tally: Tally | None) -> Sheet:
    def entry(title: str, about: str, *setting: str) -> Column:
        return Column(title, about, lambda project, row: cell_at(project, (*row.path, *setting)))

    columns = [
        entry(item.label(), "What such an entity starts with.", "values", item.id)
        for item in project.properties
        if item.owner == "entity" and item.kind in ("number", "boolean", "enumeration")
    ]
    columns.append(_number_column(EntityType, "radius"))
    if any(kind.cost or kind.build_time for kind in project.types):
        columns.append(_number_column(EntityType, "build_time", title="Built in"))
        columns += [
            entry(f"Costs {item.label()}", specs_of(EntityType)["cost"].description, "cost", item.id)
            for item in number_properties(project, "faction")
        ]
    rows = [
        Row(kind.label(), ("types", place), ("types", place), kind.id, project.inherited(kind.id, "color") or "")
        for place, kind in enumerate(project.types)
    ]
    hint = "There are no entity types yet. Add one with New, in the Project panel. Each property becomes a column."
    return Sheet("Entity type", rows, columns, hint)


def _constants(project: Project, _scope: str, _tally: Tally | None) -> Sheet:
    rows = [
        Row(each.label(), ("constants", place), ("constants", place), f"{each.id} {each.notes}")
        for place, each in enumerate(project.constants)
    ]
    columns = [
        _number_column(Constant, "value"),
        _text_column("Unit", "What it is measured in.", 6, lambda project, row: get(project, row.path).unit),
        _text_column("Id", "What formulas and cells call it.", 20, lambda project, row: get(project, row.path).id),
        _text_column("Note", "Anything worth remembering.", 50, lambda project, row: get(project, row.path).notes),
    ]
    hint = "A constant is one number that many can follow. Select a number in another view, and choose Make a constant."
    return Sheet("Constant", rows, columns, hint)


def _unit_text(project: Project, row: Row) -> str:
    return unit_of(project, *field_of(row.path, project)[1:])


def _everything(project: Project, collection: str, _tally: Tally | None) -> Sheet:
    namer = Namer(project)
    rows = []
    for path in listed_numbers(project):
        if not collection or path[0] == collection:
            names = namer.names(path)
            editor = path[:2] if is_through_archetype(path) or path[0] == "types" else path
            rows.append(Row(" › ".join(names.titles[1:] or names.titles), path, editor, names.path_text))
    columns = [
        Column("Value", "The value in force.", lambda project, row: cell_at(project, row.path), 12),
        _text_column("Unit", "What it is measured in.", 5, _unit_text),
        _text_column("Source", "Where it comes from.", 20, lambda project, row: origin_text(project, row.path)),
        _text_column("Path", "What a CSV file and a sweep call it.", 60, lambda _project, row: row.words),
    ]
    return Sheet("Number", rows, columns, "There are no numbers here yet.")


def _by_archetype(project: Project) -> dict[str, str]:
    return {"": "As written", **{each.id: f"As {each.label()} has them" for each in project.archetypes}}


def _by_depth(_project: Project) -> dict[str, str]:
    return {"": "Weights and overrides", "all": "Ranges and curves too", "overrides": "Only overrides"}


def _by_collection(project: Project) -> dict[str, str]:
    specs = specs_of(Project).values()
    lists = {spec.name: spec.title for spec in specs if spec.shape == "list" and getattr(project, spec.name)}
    return {"": "Of everything", **lists}


@dataclass(frozen=True)
class View:
    title: str
    sheet: Callable[[Project, str, Tally | None], Sheet]
    """From the project, one of the scopes and the last run."""
    scopes: Callable[[Project], dict[str, str]] = lambda _project: {"": ""}
    """The filters that it offers, with their titles. The empty one is where it starts."""


BEHAVIORS = View("Behaviors", _behaviors, _by_archetype)
VIEWS = (
    BEHAVIORS,
    View("Considerations", _considerations, _by_archetype),
    View("Archetypes", _archetypes, _by_depth),
    View("Entity types", _types),
    View("Constants", _constants),
    View("All numbers", _everything, _by_collection),
)
