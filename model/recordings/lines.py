"""The lines of a game's stream as validated data. docs/stream.md describes them."""

import re
from typing import Annotated, Any, Literal, Self, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import from_json

from model.errors import MindbenchError
from model.schema.base import Flag, Number, Whole
from model.schema.behaviors import Cycle
from model.schema.moments import Moment, Tick

STREAM_FORMAT = 1
SUFFIX = ".jsonl"
HELLO_START = b'{"kind":"hello"'
MAX_LINE_BYTES = 16 * 2**20
MAX_TICKS_BETWEEN_FULL = 100
MAX_SUBJECTS = 100_000
MAX_KNOWN = 10_000
MAX_NAME_LENGTH = 1000

Name: TypeAlias = Annotated[str, Field(max_length=MAX_NAME_LENGTH)]
Told: TypeAlias = Flag | Number | Name | tuple[Number, Number] | None
"""A value that the game set."""
Json: TypeAlias = dict[str, Any]

_KIND = re.compile(rb'\{"kind":"(\w+)"')
_TICK = re.compile(rb'\{"kind":"tick","tick":([0-9]{1,10}),')
_THINKER = re.compile(rb'\{"kind":"thought","agent":"([\w#:. +-]{1,200})"')


class BadLine(MindbenchError):
    """What is wrong with a line, as a sentence. Whoever read the line knows where it is."""


class Line(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


class BehaviorOutline(Line):
    id: Name
    cycle: Cycle
    layers: list[dict[str, Any]] = []

    @property
    def children(self) -> list[Any]:
        return [
            child for layer in self.layers if isinstance(layer.get("children"), list) for child in layer["children"]
        ]


class ConfigOutline(Line):
    """The little of a config that an index needs."""

    behaviors: list[BehaviorOutline]


class ConfigLine(Line):
    config: Json
    config_version: Name = ""


class GameMap(Line):
    rows: list[str]
    tile_size: Number = 1.0
    legend: dict[str, Name] = {}
    heights: list[str] = []


class Hello(ConfigLine):
    game: Name = ""
    tick_length: Annotated[Number, Field(ge=0.001, le=3600)]
    seed: Annotated[str, Field(pattern=r"^-?[0-9]{1,100}$")] = "0"
    can_pause: Flag = False
    map: GameMap | None = None


class Mind(Line):
    running: dict[Name, Name | None] = {}
    phase: Name | None = None


GameEvent: TypeAlias = Annotated[tuple[Name | None, ...], Field(min_length=2)]


class TickLine(Line):
    tick: Tick
    thoughts: Annotated[Whole, Field(ge=0, le=MAX_SUBJECTS)] = 0
    full: Flag = False
    removed: tuple[Name, ...] = ()
    added: tuple[tuple[Name, Name | None], ...] = ()
    names: dict[Name, Name] = Field(default_factory=dict)
    set: dict[Name, dict[Name, Told]] = Field(default_factory=dict)
    minds: dict[Name, Mind] = Field(default_factory=dict)
    reported: tuple[GameEvent, ...] = ()
    events: tuple[GameEvent, ...] = ()


class Gap(Line):
    first: Tick
    last: Tick
    cause: Name = ""


class GameScores(Line):
    """The game's own numbers for one behavior, with an entry for each target."""

    behavior: Name
    targets: list[Name]
    score: list[Number | None]
    raw: list[list[Number | None]] = []
    blocked: list[Name]

    @model_validator(mode="after")
    def _has_one_for_each_target(self) -> Self:
        if {len(self.score), len(self.blocked), *map(len, self.raw)} != {len(self.targets)}:
            raise ValueError("its lists must have one entry for each target")
        return self


class GameCycle(Line):
    cycle: Cycle
    winner: tuple[Name, Name] | None = None
    scores: list[GameScores] = []


class ThoughtScores(Line):
    cycles: Annotated[list[GameCycle], Field(min_length=1, max_length=2)]


class WholeThought(ThoughtScores):
    archetype: Name
    moment: Moment
    supplied: list[Name] = []

    @model_validator(mode="after")
    def _is_not_too_large(self) -> Self:
        if len(self.moment.entities) > MAX_KNOWN:
            raise ValueError(f"an agent may know of at most {MAX_KNOWN:,} entities")
        return self


class ThoughtLine(Line):
    kind: Literal["thought"]
    agent: Name
    whole: Json | None = None
    change: Json | None = None


LineT = TypeVar("LineT", bound=BaseModel)


def _damaged(error: ValidationError) -> BadLine:
    fault = error.errors()[0]
    if fault["type"] == "json_invalid":
        return BadLine("This line is damaged: it is not JSON.")
    place = ".".join(str(step)[:40] for step in fault["loc"])
    return BadLine(f"This line is damaged{f' at {place}' if place else ''}: {fault['msg'].removesuffix('.')}.")


def parsed(kind: type[LineT], line: bytes | Json) -> LineT:
    try:
        return kind.model_validate_json(line) if isinstance(line, bytes) else kind.model_validate(line)
    except ValidationError as error:
        raise _damaged(error) from None


def _members(line: bytes) -> Json:
    try:
        members = from_json(line)
    except ValueError:
        raise BadLine("This line is damaged: it is not JSON.") from None
    if not isinstance(members, dict) or not isinstance(members.get("kind"), str):
        raise BadLine("This line is damaged: it has no kind.")
    return members


def kind_of(line: bytes) -> str:
    """Without parsing it, if it starts as the format says. A blank line has none."""
    if match := _KIND.match(line):
        return match[1].decode("ascii")
    return str(_members(line)["kind"]) if line.strip() else ""


def check_json(line: bytes) -> None:
    _members(line)


def tick_of(line: bytes) -> int:
    match = _TICK.match(line)
    return int(match[1]) if match else parsed(TickLine, line).tick


def thinker_of(line: bytes) -> str:
    match = _THINKER.match(line)
    return match[1].decode("ascii") if match else parsed(ThoughtLine, line).agent


def hello_of(line: bytes) -> Hello:
    """The first line of a stream."""
    try:
        members = _members(line)
    except BadLine:
        if line.startswith(HELLO_START):
            raise
        members = {}
    if members.get("kind") != "hello":
        raise BadLine("This is not a recording: it does not begin with a game's hello, in UTF-8.")
    if members.get("stream") != STREAM_FORMAT:
        version = f"{members.get('stream')!r:.20}"
        raise BadLine(f"The stream has version {version}, and this Mindbench reads version {STREAM_FORMAT}.")
    return parsed(Hello, line)


def whole_after(former: Json | None, line: ThoughtLine) -> Json:
    """A thought in full, given the same agent's last."""
    if line.whole is not None:
        return line.whole
    if former is None or line.change is None:
        raise BadLine("This line is damaged: an agent's first thought after a full tick must be whole.")
    try:
        whole: Json = _changed(former, line.change)
    except (LookupError, TypeError, ValueError):
        raise BadLine("This line is damaged: its change does not fit the agent's last thought.") from None
    return whole


def _changed(former: Any, change: Any) -> Any:
    """The former value is left as it is."""
    if not isinstance(change, dict) or not isinstance(former, dict | list):
        return change
    result = former.copy()
    if isinstance(result, list):
        for place, inner in change.items():
            if not place.isdecimal():
                raise ValueError(place)
            result[int(place)] = _changed(result[int(place)], inner)
        return result
    for name, inner in change.items():
        if name == "-":
            for dropped in inner:
                del result[dropped]
        else:
            result[name] = _changed(result.get(name), inner)
    return result
