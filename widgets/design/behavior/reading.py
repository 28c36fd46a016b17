"""Edits that give a consideration something to read."""

from model.checking.preview import is_yes_or_no
from model.schema import edits
from model.schema.base import Path
from model.schema.behaviors import Consideration, Input
from model.schema.curves import Curve
from model.schema.paths import changed
from model.schema.project import Project, find
from model.wording.phrases import Phrase, with_input_for
from widgets.forms.collections import default_argument


def reading_of(project: Project, read: Input) -> dict[str, object]:
    """The fields that a consideration starts with when it looks at an input."""
    arguments = {parameter.id: default_argument(project, parameter.formula_type) for parameter in read.parameters}
    return {"input": read.id, "low": read.low, "high": read.high, "arguments": arguments}


def rewired(project: Project, part: Consideration, read: Input) -> Consideration:
    """A name that only repeated the old input's follows the new one."""
    old = find(project.inputs, part.input)
    name = read.label() if old and old.label() == part.name else part.name
    return changed(part, name=name, **reading_of(project, read))


def with_consideration(project: Project, pool: Path, source: Input | Phrase, curve: Curve, name: str = "") -> Project:
    """With no name of its own, it takes its input's."""
    project, read = with_input_for(project, source) if isinstance(source, Phrase) else (project, source)
    fields = reading_of(project, read)
    if is_yes_or_no(project, read):
        fields |= {"low": 0.0, "high": 1.0}
    made = edits.new_part(project, pool, Consideration, name=name or read.label(), curve=curve, **fields)
    return edits.append(project, pool, made)
