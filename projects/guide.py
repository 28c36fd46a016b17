"""The guided first behavior: a small project to start from, and the steps that finish it."""

from collections.abc import Callable
from dataclasses import dataclass

from model.schema import edits
from model.schema.archetypes import Archetype
from model.schema.behaviors import Behavior, BehaviorSet, Consideration
from model.schema.curves import Curve, LinearCurve
from model.schema.effects import Destroy
from model.schema.entity_types import EntityType
from model.schema.paths import put
from model.schema.project import Project
from model.schema.scenarios import Placement, Scenario
from model.schema.steps import MoveTo
from model.wording.phrases import Phrase, with_input_for

_IS_CARROT = Phrase("", "Target is of type Carrot", 'is_a(target, "carrot")')
_DISTANCE = Phrase("", "Distance to target", "distance(target)", unit="m", low=0, high=10)
_BEHAVIOR = ("behaviors", 0)


def starter() -> Project:
    entities = (
        Placement(id="rabbit", name="Rabbit", archetype="rabbit", position=(10, 7)),
        Placement(id="rock", name="Rock", type="rock", position=(8.5, 7.5)),
        Placement(id="carrot", name="Carrot", type="carrot", position=(11, 7), count=6, scatter=5),
    )
    return Project(
        name="My first behavior",
        archetypes=(Archetype(id="rabbit", name="Rabbit", sets=("rabbit_life",)),),
        behavior_sets=(BehaviorSet(id="rabbit_life", name="Rabbit life"),),
        types=(
            EntityType(id="carrot", name="Carrot", color="#ee7733", shape="diamond", icon="carrot", radius=0.3),
            EntityType(id="rock", name="Rock"),
        ),
        scenarios=(Scenario(id="meadow", name="Meadow", duration=25, entities=entities),),
    )


@dataclass(frozen=True)
class Lesson:
    """One step of the guide: what it asks, how to tell that it is done, and how to do it for the user."""

    text: str
    is_done: Callable[[Project, Behavior], bool]
    """Given the first behavior."""
    do: Callable[[Project], Project]


def _looks_at(phrase: Phrase) -> Callable[[Project, Behavior], bool]:
    def check(project: Project, behavior: Behavior) -> bool:
        used = {each.input for each in behavior.considerations}
        return any(read.formula == phrase.formula for read in project.inputs if read.id in used)

    return check


def _consider(phrase: Phrase, curve: Curve) -> Callable[[Project], Project]:
    def add(project: Project) -> Project:
        (project, read) = with_input_for(project, phrase)
        pool = (*_BEHAVIOR, "considerations")
        made = edits.new_part(project, pool, Consideration, name=read.name, input=read.id, high=read.high, curve=curve)
        return edits.append(project, pool, made)

    return add


def _add_eat(project: Project) -> Project:
    project = edits.append(project, ("behaviors",), Behavior(id="eat", name="Eat", color="#ee7733"))
    if not project.behavior_sets:
        project = put(project, ("behavior_sets",), starter().behavior_sets)
    return edits.append(project, ("behavior_sets", 0, "behaviors"), project.behaviors[0].id)


LESSONS = (
    Lesson(
        "This rabbit can do nothing yet. Click the plus beside Behaviors. A recipe would do it all, but to see how "
        "one is made, choose “Start blank”, and call it Eat.",
        lambda _project, _behavior: True,
        _add_eat,
    ),
    Lesson(
        "You never pick a target. Eat is scored against everything that the rabbit knows of, the rock too, and the "
        "best score wins. To rule the rock out, click the plus beside “Only if”, and take “Of type Carrot”.",
        _looks_at(_IS_CARROT),
        _consider(_IS_CARROT, LinearCurve()),
    ),
    Lesson(
        "Now all carrots tie. To favour the nearest, choose Add beside “Wants it more when”, and take "
        "“Distance to target” with a falling curve.",
        _looks_at(_DISTANCE),
        _consider(_DISTANCE, LinearCurve(slope=-1, y_shift=1)),
    ),
    Lesson(
        "The rabbit knows what it wants. Beside “Then”, choose Step, then Move to.",
        lambda _project, behavior: bool(behavior.steps),
        lambda project: edits.append(project, (*_BEHAVIOR, "steps"), MoveTo()),
    ),
    Lesson(
        "Last, let it eat. Beside “Then”, choose Effect, then Destroy.",
        lambda _project, behavior: bool(behavior.effects) or any(step.effects for step in behavior.steps),
        lambda project: edits.append(project, (*_BEHAVIOR, "effects"), Destroy()),
    ),
)
FAREWELL = (
    "Go to Simulate and press Space. Scores shows Eat on its best target. Click it to see its considerations and "
    "the other targets: the rock is scored too, and gets 0."
)


def next_lesson(project: Project) -> int:
    """The number of lessons if all are done."""
    behavior = next(iter(project.behaviors), None)
    undone = (place for place, lesson in enumerate(LESSONS) if not (behavior and lesson.is_done(project, behavior)))
    return next(undone, len(LESSONS))
