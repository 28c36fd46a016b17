"""An exported config as a project again, so that the workbench can score a game's decisions with no project at hand.

It decides as the exported project did. What export resolved stays resolved: constants, shared considerations and
parents. What export left out is made up: inputs, from the considerations' formulas, and colours.
"""

from typing import Any

from pydantic import TypeAdapter, ValidationError

from model.errors import MindbenchError
from model.formats.config import CONFIG_FORMATS, CONFIG_KIND
from model.formats.config_needs import Json
from model.formula import tree as t
from model.formula.tree import Node
from model.formula.writing import written
from model.schema.archetypes import Archetype
from model.schema.base import Model
from model.schema.behaviors import Consideration
from model.schema.checks import structural_problems
from model.schema.edits import PALETTE
from model.schema.entity_types import EntityType
from model.schema.factions import Faction
from model.schema.paths import changed, place_text
from model.schema.project import Project
from model.schema.specs import Spec, specs_of
from model.schema.speech import RECIPIENT
from model.wording.plain_words import PlainWords

_NODE = TypeAdapter(Node)
_LONGEST_INPUT_NAME = 48


def project_of(config: Json) -> Project:
    """Raises MindbenchError, with a clause that says what is wrong with the config."""
    if config.get("kind") != CONFIG_KIND:
        raise MindbenchError("its config is not one that Mindbench exported")
    if config.get("format") not in CONFIG_FORMATS:
        raise MindbenchError(
            f"its config has format {config.get('format')!s:.20}, and this Mindbench reads up to {CONFIG_FORMATS[-1]}"
        )
    try:
        project = Project.model_validate(_Importer(config).project())
    except ValidationError as error:
        fault = error.errors()[0]
        raise MindbenchError(f"its config is damaged at {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
        raise MindbenchError("its config is damaged: a field is missing or holds the wrong kind of value") from None
    for problem in structural_problems(project):
        if problem.severity == "error":
            where = place_text(project, problem.path)
            raise MindbenchError(f"its config is damaged at {where}: {problem.message.removesuffix('.')}")
    return _with_inputs_named(project)


def _with_inputs_named(project: Project) -> Project:
    """After what they read, if that is short. Otherwise each keeps the name of its first consideration."""
    words = PlainWords(project)
    inputs = []
    for read in project.inputs:
        phrase = words.formula(read.formula)
        is_apt = len(phrase) <= _LONGEST_INPUT_NAME and not read.parameters
        inputs.append(changed(read, name=phrase[0].upper() + phrase[1:]) if is_apt and "(" not in phrase else read)
    return changed(project, inputs=tuple(inputs))


class _Importer:
    """Turns a config's JSON into a project's. The schema says which fields to take, so derived ones are passed over."""

    def __init__(self, config: Json) -> None:
        self._config = config
        self._inputs: dict[object, Json] = {}

    def project(self) -> Json:
        fields = self._part(Project, self._config)
        for collection in ("behaviors", "factions"):
            for place, item in enumerate(fields[collection]):
                item.setdefault("color", PALETTE[place % len(PALETTE)])
        return fields | {"inputs": list(self._inputs.values())}

    def _part(self, kind: type[Model], exported: Json) -> Json:
        fields = Json()
        for name, spec in specs_of(kind).items():
            if name not in exported or name == "overrides":
                continue
            if not spec.hint.formula:
                fields[name] = self._value(spec, exported[name])
            elif exported[name] is not None:
                fields[name] = written(_NODE.validate_python(exported[name]))
            elif spec.hint.may_be_empty:
                fields[name] = ""
        if "kind" in kind.model_fields:
            fields["kind"] = exported["kind"]
        return fields | self._restored(kind, exported)

    def _value(self, spec: Spec, exported: Any) -> Any:
        if exported is None:
            return None
        if spec.shape == "list" and spec.element:
            return [self._value(spec.element, member) for member in exported]
        if spec.shape != "model":
            return exported
        kinds = {each.model_fields["kind"].default: each for each in spec.classes if "kind" in each.model_fields}
        return self._part(kinds[exported["kind"]] if kinds else spec.classes[0], exported)

    def _restored(self, kind: type[Model], exported: Json) -> Json:
        """The fields that a config has in another shape."""
        if kind is Consideration:
            return self._reading(exported)
        if kind is Archetype:
            return {"overrides": [self._override(each) for each in exported.get("overrides", ())]}
        if kind in (EntityType, Faction):
            return {"values": self._own_values(exported)}
        return _speech(exported) if "verbatim" in kind.model_fields else {}

    def _reading(self, consideration: Json) -> Json:
        """Considerations with one formula and one fallback share an input."""
        parameters: list[Json] = []
        arguments = Json()

        def parameter_for(constant: Node) -> str:
            name = f"given_{len(parameters) + 1}"
            holds, _, options_of = constant.type.partition(":")
            parameters.append({"id": name, "holds": holds, "options_of": options_of or None})
            arguments[name] = constant.value
            return name

        formula = written(_NODE.validate_python(consideration["formula"]), parameter_for)
        read = {
            "id": f"input_{len(self._inputs) + 1}",
            "name": consideration["name"] or consideration["id"],
            "formula": formula,
            "fallback": consideration["fallback"],
            "low": consideration["low"],
            "high": consideration["high"],
            "parameters": parameters,
        }
        read = self._inputs.setdefault((formula, read["fallback"], str(parameters)), read)
        return {"input": read["id"], "arguments": arguments}

    def _override(self, exported: Json) -> Json:
        considerations = [
            {
                "consideration": each["id"],
                "low": each["low"],
                "high": each["high"],
                "curve": self._value(specs_of(Consideration)["curve"], each["curve"]),
            }
            for each in exported["considerations"]
        ]
        numbers = {name: exported[name] for name in ("weight", "rank", "cooldown")}
        return {"behavior": exported["id"], **numbers, "considerations": considerations}

    def _own_values(self, exported: Json) -> Json:
        """A config writes out every starting value. Those that nothing set are left out again."""
        usual = self._config["default_values"]
        parents = (each for each in self._config["types"] if each["id"] == exported.get("parent"))
        inherited = next(parents, {"values": usual})["values"]
        return {name: value for name, value in exported["values"].items() if value != inherited.get(name)}


def _speech(exported: Json) -> Json:
    """The text as typed may name constants, which a config does not have. Its pieces have their values."""
    if "text_parts" not in exported:
        rest = exported["text"].replace(RECIPIENT, "") if exported["kind"] == "chat" else exported["text"]
        return {"verbatim": "{" in rest or "}" in rest}
    pieces = (
        piece.replace("{", "{{").replace("}", "}}") if isinstance(piece, str) else _blank(_NODE.validate_python(piece))
        for piece in exported["text_parts"]
    )
    return {"text": "".join(pieces)}


def _blank(node: Node) -> str:
    return "{target}" if node == t.PLACE_TARGET else f"{{{written(node)}}}"
