"""What an actor reads from a config, beyond what deciding needs: the plain fields of steps and effects, and rules."""

from collections.abc import Iterator
from typing import NamedTuple

from .hooks import Hooks
from .parts import PAIR, BaseConfig, Behavior, EffectPlan, Formula, Step
from .reading import ConfigError, Part

# For each kind: the hooks that it needs, and the members that it cannot do without.
_STEP_KINDS = {
    **dict.fromkeys(("move_to", "flee", "wander"), ("walk", "place pace")),
    "keep_range": ("walk face", "place pace"),
    "patrol": ("walk route", "pace repeat"),
    "face": ("face", "place"),
    "wait": ("", "turn"),
    "say": ("say", "text"),
    "move_thing": ("move", "thing destination"),
    "build": ("walk spawn", "place pace type"),
    "deploy": ("station", "place"),
    "return_to_base": ("walk station", "place pace"),
}
_EFFECT_KINDS = {
    "set": ("", "property value"),
    "add": ("", "property amount"),
    "transfer": ("", "property amount source partial"),
    "group": ("", "property place within"),
    "change_faction": ("", "faction"),
    "reserve": ("", "keep"),
    **dict.fromkeys(("release", "forget"), ("", "")),
    "open_or_close": ("", "closed"),
    **dict.fromkeys(("give_key", "take_key"), ("", "key")),
    "radio": ("", "to everything delay loss"),
    "learn": ("", "property"),
    "stance": ("", "toward stance mutual"),
    "keep_the_peace": ("", "duration"),
    "ask": ("", "request"),
    **dict.fromkeys(("noise", "flare"), ("spawn destroy", "place carries duration")),
    "spawn": ("spawn", "place faction type"),
    "destroy": ("destroy", ""),
    "chat": ("say", "text to"),
    "move": ("move", "destination"),
}
_TEXTS = ("text", "to", "starts")
_FLAGS = ("repeat", "partial", "paid", "keep", "everything", "mutual", "closed")
_NUMBERS = ("give_up_after", "pace", "turn", "range", "delay", "loss")
_NAMES = {"type": "type", "archetype": "archetype", "request": "request", "stance": "stance"}
_UNBOUNDED = (-1e300, 1e300)


class Rule(NamedTuple):
    """A rule of an entity type. Its id is "TYPE.RULE"."""

    id: str
    type: int
    condition: Formula
    once: bool
    effects: list[EffectPlan]


class Script:
    """Raises ConfigError if the config is damaged, or needs a hook that the game lacks.

    ranks: by the identity of a step's or an effect's settings, its place among those that apply at one moment.
    bounds, drifts: by field.
    """

    def __init__(self, config: BaseConfig, hooks: Hooks) -> None:
        root = Part(config.data)
        self._config = config
        self._hooks = hooks
        self._lacking: dict[str, str] = {}
        self._bounds: dict[int, tuple[float, float]] = {}
        self.drifts: dict[int, float] = {}
        self.ranks: dict[int, int] = {}
        self.speeds = {item["id"].text(): item["speed"].number() for item in root["archetypes"].items()}
        self.build_times = [item["build_time"].number() for item in root["types"].items()]
        self.rules = list(self._rules(root))
        self._read_numbers(root)
        self._read_behaviors()
        for rule in self.rules:
            self._note_effects(rule.effects, f"the rule '{rule.id}'")
        for request in config.requests:
            self._note_effects(request.effects, f"the request '{request.id}'")
        for name, phase in zip(config.phase_ids, config.phases, strict=True):
            inner = [*(each.effects for each in phase.routines), *(each.effects for each in phase.transitions)]
            for effects in (phase.effects, *inner):
                self._note_effects(effects, f"the phase '{name}'")
        if self._lacking:
            hooks_wanted = (f"the hook '{hook}' (for {use})" for hook, use in self._lacking.items())
            raise ConfigError(f"The game does not supply {', '.join(hooks_wanted)}.")

    def bounds(self, field: int) -> tuple[float, float]:
        """Even a number with no range stays finite."""
        return self._bounds.get(field, _UNBOUNDED)

    def _read_numbers(self, root: Part) -> None:
        for item in root["properties"].items():
            if item["kind"].text() != "number":
                continue
            field = item["id"].among(self._config.names.field_ids)
            if item["bounded"].flag():
                self._bounds[field] = (item["minimum"].number(), item["maximum"].number())
            if item["drift"].number():
                self.drifts[field] = item["drift"].number()

    def _rules(self, root: Part) -> Iterator[Rule]:
        config = self._config
        for index, kind in enumerate(root["types"].items()):
            for rule in kind["rules"].items():
                name = f"{kind['id'].text()}.{rule['id'].text()}"
                condition = config.compiler.formula(rule["condition"], PAIR)
                yield Rule(name, index, condition, rule["once"].flag(), config.each(EffectPlan, rule["effects"]))

    def _read_behaviors(self) -> None:
        """In the order in which the workbench applies effects, which decides between two that set one value."""
        behaviors = self._config.behaviors
        for tandem in sorted((each for each in behaviors if each.mode == "tandem"), key=lambda each: each.id):
            self._note_effects(tandem.effects, f"'{tandem.id}'")
        for behavior in behaviors:
            if behavior.mode != "tandem":
                self._note_moments(behavior.effects, behavior, "start")
                for step in behavior.steps:
                    self._note_step(step, behavior)
                self._note_moments(behavior.effects, behavior, "each_second", "completion", "interruption")

    def _note_step(self, step: Step, behavior: Behavior) -> None:
        use = f"the step '{step.kind}' of '{behavior.id}'"
        self._note(Part(step.settings, use), _STEP_KINDS)
        if step.kind == "wait" and step.settings["turn"]:
            self._need("face", use)
        self._note_moments(step.effects, behavior, "start", "interruption", "each_second", "completion")

    def _note_moments(self, effects: list[EffectPlan], behavior: Behavior, *moments: str) -> None:
        for moment in moments:
            self._note_effects([plan for plan in effects if plan.when == moment], f"'{behavior.id}'")

    def _note_effects(self, effects: list[EffectPlan], owner: str) -> None:
        for plan in effects:
            self._note(Part(plan.settings, f"the effect '{plan.kind}' of {owner}"), _EFFECT_KINDS)

    def _note(self, part: Part, kinds: dict[str, tuple[str, str]]) -> None:
        kind = part["kind"].text()
        if kind not in kinds:
            raise ConfigError(f"This actor cannot run {part.place}. Export the runtime again.")
        self.ranks[id(part.data)] = len(self.ranks)
        hooks, members = kinds[kind]
        for hook in hooks.split():
            self._need(hook, part.place)
        for name in members.split():
            if not part.has(name):
                raise part[name].fault("is missing")
        self._check_plain_fields(part)

    def _check_plain_fields(self, part: Part) -> None:
        """So that a damaged one is refused now, and not when a game first comes to it."""
        names = self._config.names
        for name, member in part.members().items():
            if name in _FLAGS:
                member.flag()
            elif name in _TEXTS:
                member.text()
            elif name == "way":
                member.one_of("actor", "simulation", "into", "forced")
            elif name in _NUMBERS or (name == "within" and part["kind"].data == "move_to"):
                member.number_or_none()
            elif name in _NAMES:
                member.among_or_none(names.of[_NAMES[name]])
            elif name == "property":
                member.among(names.field_ids)
            elif name in ("into", "center"):
                member.among_or_none(names.field_ids)
            elif name == "knowledge" and member.data is not None:
                member.all_among(names.of["knowledge"])

    def _need(self, hook: str, use: str) -> None:
        if not callable(getattr(self._hooks, hook)):
            self._lacking.setdefault(hook, use)
