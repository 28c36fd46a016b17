"""An archetype is a mind. The entity type of its agents is their body, which says what they are and how they die."""

from collections.abc import Callable, Iterable, Iterator

from model.recipes.matching import properties_read
from model.schema import edits
from model.schema.base import Path
from model.schema.effects import Destroy
from model.schema.entity_types import EntityType, Rule
from model.schema.paths import changed, put
from model.schema.project import Project, find
from model.schema.properties import NumberProperty
from model.schema.scenarios import Placement
from model.world.looks import starting_values

CHARACTER = EntityType(id="character", name="Character", notes="What all agents have in common.")
"""The parent of the bodies that are made here, so that one rule serves them all, and later ones too."""


def placements(project: Project) -> Iterator[tuple[Path, Placement]]:
    for index, scenario in enumerate(project.scenarios):
        for place, entity in enumerate(scenario.entities):
            yield ("scenarios", index, "entities", place), entity


def place_of(project: Project, collection: str, item_id: str) -> Path:
    return collection, [item.id for item in getattr(project, collection)].index(item_id)


def body_of(project: Project, archetype: str) -> str | None:
    """The type that its agents have, or else the one with its id."""
    types = (entity.type for _path, entity in placements(project) if entity.archetype == archetype)
    own = (kind for kind in types if kind != CHARACTER.id and find(project.types, kind))
    return next(own, archetype if find(project.types, archetype) else None)


def with_body(project: Project, archetype: str) -> Project:
    """Gives a type to those of its agents that have none, or are mere characters."""
    body = body_of(project, archetype)
    if body is None:
        if find(project.types, CHARACTER.id) is None:
            project = edits.append(project, ("types",), CHARACTER)
        project, body = _with_new_body(project, archetype, CHARACTER.id)
    if is_a(project, body, CHARACTER.id):
        project = _retyped(project, archetype, CHARACTER.id, body)
    return _retyped(project, archetype, None, body)


def with_own_body(project: Project, archetype: str) -> tuple[Project, str]:
    """A type that tells its agents from all others."""
    project = with_body(project, archetype)
    body = body_of(project, archetype)
    assert body is not None
    others = (entity for _path, entity in placements(project) if entity.archetype != archetype)
    if not any(is_a(project, entity.type, body) for entity in others):
        return project, body
    project, own = _with_new_body(project, archetype, body)
    return _retyped(project, archetype, body, own), own


def is_a(project: Project, type_id: str | None, ancestor: str | None) -> bool:
    return any(kind.id == ancestor for kind in project.lineage(type_id))


def _with_new_body(project: Project, archetype: str, parent: str) -> tuple[Project, str]:
    mind = find(project.archetypes, archetype)
    assert mind is not None
    body = EntityType(
        id=edits.unique_id(archetype, edits.taken_ids(project, ("types",))),
        name=mind.label(),
        parent=parent,
        color=edits.PALETTE[project.archetypes.index(mind) % len(edits.PALETTE)],
    )
    return edits.append(project, ("types",), body), body.id


def with_placements(project: Project, change: Callable[[Placement], Placement]) -> Project:
    """A scenario at a time, since an edit for each of thousands of entities would take seconds."""
    for index, scenario in enumerate(project.scenarios):
        entities = tuple(map(change, scenario.entities))
        if entities != scenario.entities:
            project = put(project, ("scenarios", index, "entities"), entities)
    return project


def _retyped(project: Project, archetype: str, old: str | None, new: str) -> Project:
    def retype(entity: Placement) -> Placement:
        return changed(entity, type=new) if (entity.archetype, entity.type) == (archetype, old) else entity

    return with_placements(project, retype)


def with_inventory(project: Project, archetype: str) -> Project:
    project = with_body(project, archetype)
    own = [entity.type for _path, entity in placements(project) if entity.archetype == archetype]
    for body in dict.fromkeys(own or [body_of(project, archetype)]):
        if body and find(project.types, body) and project.inherited(body, "domain") in (None, "nothing"):
            project = put(project, (*place_of(project, "types", body), "domain"), "inventory")
    return project


def usual_start(project: Project, archetype: str | None, number: NumberProperty) -> float:
    """What its agents start with. Where they differ, some were wounded on purpose, so it is the most."""
    own = [entity for _path, entity in placements(project) if archetype and entity.archetype == archetype]
    unplaced = Placement(id="unplaced", type=body_of(project, archetype) if archetype else None)
    return max(start_of(project, entity, number) for entity in (*own, unplaced))


def start_of(project: Project, entity: Placement, number: NumberProperty) -> float:
    value = {**starting_values(project, "entity", entity.type), **entity.values}.get(number.id)
    return value if isinstance(value, float) else number.default


def _has_rule_on(project: Project, type_id: str, property_id: str) -> bool:
    """Any rule that reads it will do: a designer's agents may faint, or change sides, instead of dying."""
    rules = (rule for kind in project.lineage(type_id) for rule in kind.rules)
    return any(property_id in properties_read(project, rule.condition) for rule in rules)


def with_death(project: Project, types: Iterable[str], health: NumberProperty) -> Project:
    """Entities of the types are destroyed when their health is at its least, unless a rule sees to that already."""
    for type_id in types:
        if find(project.types, type_id) is None or _has_rule_on(project, type_id, health.id):
            continue
        holder = CHARACTER.id if is_a(project, type_id, CHARACTER.id) else type_id
        pool = (*place_of(project, "types", holder), "rules")
        condition = f"self.{health.id} <= {health.minimum:g}"
        rule = edits.new_part(project, pool, Rule, name="Dies", condition=condition, effects=(Destroy(who="self"),))
        project = edits.append(project, pool, rule)
    return project
