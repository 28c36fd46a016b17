"""What a picture of a moment does not show, in a few words: the agent's values and those of its targets."""

from collections.abc import Iterable, Iterator

from model.schema.moments import Believed, Moment
from model.schema.project import Project
from model.situations.making import distance_to
from model.wording.names import number_text

_MOST_VALUES = 10


def _values(project: Project, subject: Believed) -> Iterator[str]:
    for each in project.properties:
        value = subject.values.get(each.id)
        if value is None or each.fixed:
            continue
        if each.kind == "number" and isinstance(value, int | float):
            yield f"{each.label()} {number_text(value)}"
        elif each.kind == "enumeration":
            yield f"{each.label()}: {value}"
        elif each.kind == "boolean" and value:
            yield each.label()


def _line(name: str, facts: list[str]) -> str:
    rest = ["…"] if len(facts) > _MOST_VALUES else []
    return f"{name}: {' · '.join([*facts[:_MOST_VALUES], *rest])}"


def facts_of(project: Project, moment: Moment, targets: Iterable[str]) -> list[str]:
    """A line for the agent, for each target that is an entity, and for the world, as the agent believes them."""
    entities = {each.entity: each for each in moment.entities}
    subjects: list[tuple[str, list[str]]] = []
    for entity_id in dict.fromkeys([moment.agent, *targets]):
        entity = entities.get(entity_id)
        if entity is None:
            continue
        facts = []
        if entity_id != moment.agent:
            if (metres := distance_to(moment, entity)) is not None:
                facts.append(f"{number_text(metres, 1)} m away")
            facts.append("in view" if entity.in_view else "out of view")
        subjects.append((entity.label(), [*facts, *_values(project, entity)]))
    subjects.append(("The world", list(_values(project, moment.world))))
    return [_line(name, facts) for name, facts in subjects if facts]
