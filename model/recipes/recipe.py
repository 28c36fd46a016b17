"""A recipe: a fragment of a project, and the questions that fill in its numbers and names."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, model_validator

from model.schema.base import Model, Path
from model.schema.paths import exists, get
from model.schema.project import COLLECTIONS, Project, find
from model.schema.properties import NumberProperty

MAX_QUESTIONS = 3
AGENT = "agent"
"""In a fragment, the archetype in hand."""
ENEMIES = "enemies"
ALLIES = "allies"
BLANK = "{}"
"""In a fill's text, where the answer goes."""


@dataclass(frozen=True)
class New:
    """An answer that asks for something to be made, under this name."""

    name: str


Answer: TypeAlias = float | str | New


class Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class NumberQuestion(Data):
    """A number, and the places in the fragment that it goes to."""

    kind: Literal["number"] = "number"
    id: str
    title: str = ""
    """With none it is not asked. It then only follows the range of a property."""
    about: str = ""
    unit: str = ""
    default: float
    low: float = 0.0
    high: float = 1000.0
    amount_of: str | None = None
    """The property that it is a difference in, such as damage in health. The default follows that one's range."""
    level_of: str | None = None
    """The same, for a value of the property itself."""
    is_seen_at: bool = False
    """Whether it is a distance that the agent must be able to see."""
    factor: float = 1.0
    """Multiplies the answer before it is filled in, as from a percentage to a share."""
    fills: Mapping[str, str] = {}
    """By a path of ids, the text to put there. A field that holds a number gets the number."""


class ItemQuestion(Data):
    """Which of the project's properties or types stands for one of the fragment's. Its id is like `types.food`."""

    kind: Literal["item"] = "item"
    id: str
    title: str
    about: str = ""


class WhomQuestion(Data):
    """Who takes the place of those whom the fragment is written for: enemies, allies, `types.ID` or `archetypes.ID`."""

    kind: Literal["whom"] = "whom"
    id: str = "whom"
    title: str
    about: str = "Everyone of a stance, or one kind of creature whatever its side."
    default: Literal["enemies", "allies"] = "enemies"


Question: TypeAlias = Annotated[NumberQuestion | ItemQuestion | WhomQuestion, Field(discriminator="kind")]


class Recipe(Data):
    """The fragment's behaviors are what it adds, or else the considerations of the first of them.

    The fragment's scenario, if it has one, shows the recipe at work. There the archetype in hand is called `agent`,
    its side `us`, and the enemy `them`. Starting knowledge of the type `agent` is knowledge of all agents.
    """

    name: str = Field(min_length=1)
    about: str = ""
    group: str = ""
    icon: str = "run"
    also_called: str = ""
    """More words for the gallery's search."""
    adds: Literal["behavior", "consideration"] = "behavior"
    questions: tuple[Question, ...] = ()
    death_at_zero: str | None = None
    """A property that the behavior lowers, and that its victims should die without."""
    needs: tuple[Literal["sight", "hearing", "inventory"], ...] = ()
    """What the agent must have."""
    comes_with: tuple[str, ...] = ()
    """Other recipes that it is of little use without."""
    project: Project

    @property
    def asked(self) -> list[Question]:
        return [question for question in self.questions if question.title]

    @model_validator(mode="after")
    def _fits_its_fragment(self) -> Self:
        if not self.project.behaviors:
            raise ValueError("its project has no behavior")
        if self.adds == "consideration" and not self.project.behaviors[0].considerations:
            raise ValueError("its first behavior has no consideration")
        if len(self.asked) > MAX_QUESTIONS:
            raise ValueError(f"a recipe asks at most {MAX_QUESTIONS} questions")
        for collection in COLLECTIONS:
            ids = [item.id for item in getattr(self.project, collection)]
            if len(set(ids)) < len(ids):
                raise ValueError(f"two of its project's {collection} have the same id")
        numbers = [self.death_at_zero]
        for question in self.questions:
            if isinstance(question, ItemQuestion) and question.id.partition(".")[0] not in ("properties", "types"):
                raise ValueError(f"'{question.id}' is neither a property nor a type")
            if isinstance(question, ItemQuestion):
                path_by_ids(self.project, question.id)
            if isinstance(question, NumberQuestion):
                numbers += [question.amount_of, question.level_of]
                for place in question.fills:
                    if not isinstance(get(self.project, path_by_ids(self.project, place)), str | float):
                        raise ValueError(f"'{place}' holds neither a number nor text")
        for name in filter(None, numbers):
            if not isinstance(find(self.project.properties, name), NumberProperty):
                raise ValueError(f"its project has no number property '{name}'")
        return self


def path_by_ids(fragment: Model, text: str) -> Path:
    """Members of a list go by id, or by position from 0, as in behaviors.shoot.effects.0.amount."""
    path: Path = ()
    for word in text.split("."):
        holder = get(fragment, path)
        step: str | int = word
        if isinstance(holder, tuple):
            names = [getattr(member, "id", str(place)) for place, member in enumerate(holder)]
            step = names.index(word) if word in names else len(names)
        path = (*path, step)
        if not exists(fragment, path):
            raise ValueError(f"'{text}' leads nowhere in its project")
    return path
