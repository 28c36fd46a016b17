"""One cell of the table: the value in force, and where that comes from."""

from typing import Any, Literal, NamedTuple

from model.schema.base import Model, Path
from model.schema.behaviors import Consideration
from model.schema.constants import Constant
from model.schema.curves import Curve
from model.schema.entity_types import EntityType
from model.schema.paths import get
from model.schema.project import Project, find
from model.schema.properties import BooleanProperty, EnumerationProperty
from model.schema.reuse.sources import is_through_archetype
from model.schema.reuse.values import source_of, source_text, value_at
from model.schema.specs import Spec, specs_of
from model.world.codebook import DEFAULT_RADIUS

Origin = Literal["", "inherited", "override"]
Link = Literal["", "constant", "shared"]


class Cell(NamedTuple):
    number: float | None = None
    text: str = ""
    """Shown in place of the number."""
    path: Path = ()
    """The number or the curve that it stands for. Empty if it only informs."""
    is_editable: bool = False
    origin: Origin = ""
    link: Link = ""
    curves: tuple[Curve, ...] = ()
    bar: float = 0.0
    """How much of it is filled, from 0 to 1."""
    editor: Path = ()
    """Where a double-click goes, for what cannot be typed."""


BLANK = Cell()


def field_of(path: Path, project: Project) -> tuple[Path, Model, Spec]:
    """The part whose field holds a number, after its path, and that field. The number may be in a map or a point."""
    for depth in range(len(path) - 1, -1, -1):
        holder = get(project, path[:depth])
        if isinstance(holder, Model):
            return path[:depth], holder, specs_of(type(holder))[str(path[depth])]
    raise LookupError(path)


def unit_of(project: Project, holder: Model, spec: Spec) -> str:
    if isinstance(holder, Constant):
        return holder.unit
    if isinstance(holder, Consideration):
        read = find(project.inputs, holder.input)
        return read.unit if read else ""
    return spec.hint.unit


def is_of_a_type(path: Path) -> bool:
    """Entity types inherit by leaving a value out, and not as variants do."""
    return path[0] == "types" and path[2] != "rules"


def _set_by(kind: EntityType, setting: Path) -> Any:
    value = getattr(kind, str(setting[0]))
    return value.get(setting[1]) if len(setting) > 1 else value


def _setters(project: Project, path: Path) -> tuple[EntityType, list[EntityType]]:
    """A type, and those that set the value among it and its ancestors."""
    kind = project.types[int(path[1])]
    lineage = (kind, *project.lineage(kind.id)[1:])
    return kind, [each for each in lineage if _set_by(each, path[2:]) is not None]


def options_at(project: Project, path: Path) -> dict[str, bool | str]:
    """For a type's property that is a yes or a no, or one of a list: its values, by their words."""
    declared = find(project.properties, str(path[3])) if is_of_a_type(path) and path[2] == "values" else None
    if isinstance(declared, EnumerationProperty):
        return {option: option for option in declared.options}
    return {"yes": True, "no": False} if isinstance(declared, BooleanProperty) else {}


def _usual_for_types(project: Project, setting: Path) -> object:
    if setting[0] == "values":
        declared = find(project.properties, str(setting[1]))
        if isinstance(declared, EnumerationProperty):
            return declared.default or "".join(declared.options[:1])
        return getattr(declared, "default", 0.0)
    return DEFAULT_RADIUS if setting[0] == "radius" else 0.0


def _type_cell(project: Project, path: Path) -> Cell:
    kind, setters = _setters(project, path)
    value = _set_by(setters[0], path[2:]) if setters else _usual_for_types(project, path[2:])
    origin: Origin = "inherited"
    if setters and setters[0] is kind:
        origin = "override" if len(setters) > 1 else ""
    if isinstance(value, bool):
        value = "yes" if value else "no"
    if not isinstance(value, float):
        return Cell(text=str(value), path=path, is_editable=True, origin=origin)
    return Cell(value, path=path, is_editable=True, origin=origin)


def cell_at(project: Project, path: Path) -> Cell:
    """For a number or a curve. It is blank where there is neither, as for the sight of one who has none."""
    if is_of_a_type(path):
        return _type_cell(project, path)
    try:
        source = source_of(project, path)
        value = get(project, source.home)
    except LookupError:
        return BLANK
    origin: Origin = "override" if source.is_override else ""
    if source.is_inherited:
        origin = "inherited"
    link: Link = "shared" if source.shared else ""
    if source.constant:
        link = "constant"
    if isinstance(value, str):
        value = value_at(project, path)
    if isinstance(value, int | float):
        return Cell(float(value), path=path, is_editable=True, origin=origin, link=link)
    if path[-1] == "curve":
        return Cell(text=value.noun, path=path, origin=origin, link=link, curves=(value,), editor=source.home)
    return Cell(text=value or field_of(path, project)[2].hint.unset, path=path, is_editable=True, origin=origin)


def family_of(path: Path) -> Path | None:
    """An edit to one number can change only those of its family. One with none, such as a constant, can change any."""
    if path[0] in ("constants", "properties"):
        return None
    if "considerations" in path or path[0] == "shared_considerations":
        return ("curve",) if "curve" in path else path[-1:]
    if is_through_archetype(path):
        return path[2:]
    return (path[0], path[2]) if path[0] in ("archetypes", "types") else path


def origin_text(project: Project, path: Path) -> str:
    """Where a value comes from, in words. Empty if it is simply its own."""
    if not is_of_a_type(path):
        text = source_text(project, path)
        return text or ("From the behavior" if is_through_archetype(path) else "")
    kind, setters = _setters(project, path)
    if not setters:
        return "The default"
    if setters[0] is not kind:
        return f"From {setters[0].label()}"
    return f"Overrides {setters[1].label()}" if len(setters) > 1 else ""


def about(project: Project, cell: Cell) -> str:
    """For a tooltip."""
    if not cell.path:
        return cell.text
    _path, holder, spec = field_of(cell.path, project)
    unit = unit_of(project, holder, spec)
    lines = [f"{spec.title} ({unit})" if unit else spec.title, spec.description, origin_text(project, cell.path)]
    if options := options_at(project, cell.path):
        lines.append(f"Type one of: {', '.join(options)}.")
    if cell.link == "constant":
        lines.append("Typing a number here unties it.")
    if cell.link == "shared":
        lines.append("An edit here changes every behavior that shares it.")
    if cell.editor:
        lines.append("Double-click to open it.")
    return "\n".join(filter(None, lines))
