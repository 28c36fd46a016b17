"""The engine and the runtimes know the same kinds of thing, and for each kind some vector's result depends on it.

The kinds are taken from the schema and the engine's tables. Each in turn is spoiled in the Python runtime, which must
then fail the vectors of a sample. Both runtimes, unspoiled, must pass those same vectors.
"""

import re
from typing import get_args

import pytest
from mindbench_runtime import detectors, formulas, names, parts
from mindbench_runtime.conformance import Mismatch, Replay

from model.formats.export import RUNTIME_SOURCES
from model.formula import tree
from model.formula.aggregates import AGGREGATES
from model.formula.functions import FUNCTIONS, OPERATORS, SPECIAL_FORMS
from model.schema.constraints import CONSTRAINT_FIELDS, DOMAINS
from model.schema.curves import Curve
from model.schema.detectors import Detector
from model.schema.effects import Effect
from model.schema.specs import specs_of
from tests.runtimes.samples import SAMPLES, sample_vectors

SOURCES = {"known", "known_and_self", "factions", "contents", "deep_contents"}
SYNTAX = {"constant", "time", "world", "spot", "variable", "field", "knows_of", "host"}
"""The operations that the formula checker writes by itself, from no table."""
OPERATIONS = {*SYNTAX, *OPERATORS, *FUNCTIONS, *SPECIAL_FORMS, *(f"{name}_over" for name in AGGREGATES)}


def kinds_of(union):
    return {option.model_fields["kind"].default: option for option in get_args(get_args(union)[0])}


def csharp(file, pattern):
    """The words of one list in the C# source."""
    source = (RUNTIME_SOURCES / "csharp/MindbenchRuntime" / file).read_text(encoding="utf-8")
    return re.findall(r"\w+", re.search(pattern + r"\s*\{(.*?)\}", source, re.DOTALL)[1])


def test_the_python_runtime_has_the_engines_operations():
    assert {*formulas._OPERAND_COUNTS, *formulas._SOURCES, "host"} == OPERATIONS | SOURCES


def test_the_csharp_runtime_has_the_engines_operations():
    assert set(csharp("Formula.cs", "enum Op")) == OPERATIONS | SOURCES


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("Stances", tree.STANCES),
        ("Answers", tree.ANSWERS),
        ("Failures", tree.FAILURES),
        ("Domains", DOMAINS),
        ("Constraints", CONSTRAINT_FIELDS),
    ],
)
def test_both_runtimes_number_words_as_the_engine_does(table, words):
    assert getattr(names, table.upper()) == words
    assert tuple(csharp("Names.cs", f"{table} =")) == words


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_runtime_passes_the_vectors_of_a_sample(play, sample):
    status, output = play(sample_vectors(sample))
    assert (status, output.count("checks passed")) == (0, 2), output


def require_a_mismatch(member, kind, spoiled, table):
    """Only the samples whose configs mention the kind are played, each up to its first mismatch."""
    for sample in SAMPLES:
        lines = sample_vectors(sample).splitlines()
        if f'"{member}":"{kind}"' not in lines[0]:
            continue
        try:
            Replay(lines, debug=True).play()
        except Mismatch:
            return
    pytest.fail(
        f"A runtime in which '{kind}' {spoiled} passes every vector. "
        f"Add a use of it to {table} in tests/runtimes/samples.py, whose result shows the difference."
    )


def fixed_result(node_type, is_high):
    """A low and a high value of any type, so that no one constant can stand in for an operation."""
    if node_type == "point":
        return complex(is_high, is_high)
    return 999.0 if is_high and node_type == "number" else float(is_high)


@pytest.mark.parametrize("op", sorted(OPERATIONS))
def test_a_vector_depends_on_each_operation(monkeypatch, op):
    compile_node = formulas.Compiler._compile

    def spoil(is_high):
        def compile_spoiled(compiler, part, scope):
            run = compile_node(compiler, part, scope)
            if part.data["op"] != op:
                return run
            fixed = fixed_result(part.data["type"], is_high)
            # What was unknown stays so, or a vector that never got a real result would count.
            return lambda frame: fixed if (value := run(frame)) == value else value

        monkeypatch.setattr(formulas.Compiler, "_compile", compile_spoiled)

    spoil(is_high=True)
    require_a_mismatch("op", op, "always gives 999, or true", "FORMULAS")
    # The world is subject 0, and so that is its right result.
    if op != "world":
        spoil(is_high=False)
        require_a_mismatch("op", op, "always gives 0, or false", "FORMULAS")


@pytest.mark.parametrize("source", sorted(SOURCES))
def test_a_vector_depends_on_each_source_of_an_aggregate(monkeypatch, source):
    aggregate = formulas.Compiler._aggregate

    def aggregate_spoiled(compiler, reduce, args, *rest):
        is_spoiled = args[0].data["op"] == source
        return aggregate(compiler, (lambda _pairs: reduce([])) if is_spoiled else reduce, args, *rest)

    monkeypatch.setattr(formulas.Compiler, "_aggregate", aggregate_spoiled)
    require_a_mismatch("op", source, "has no members", "FORMULAS")


@pytest.mark.parametrize("response", [0.0, 1.0])
@pytest.mark.parametrize("kind", kinds_of(Curve))
def test_a_vector_depends_on_each_curve(monkeypatch, kind, response):
    read_curve = parts.read_curve

    def read_spoiled(part):
        return (lambda _x: response) if part.data["kind"] == kind else read_curve(part)

    monkeypatch.setattr(parts, "read_curve", read_spoiled)
    require_a_mismatch("kind", kind, f"always responds with {response}", "CURVES")


@pytest.mark.parametrize(
    ("function", "result", "spoiled"),
    [("fires", True, "always fires"), ("fires", False, "never fires"), ("read", None, "reads 999 on every gauge")],
    ids=["always", "never", "gauge"],
)
@pytest.mark.parametrize("kind", kinds_of(Detector))
def test_a_vector_depends_on_each_detector(monkeypatch, kind, function, result, spoiled):
    fires = detectors.fires
    read = detectors.read

    def fires_spoiled(detector, gauges):
        return result if detector.kind == kind else fires(detector, gauges)

    def read_spoiled(frame, detector):
        return [(999.0 if detector.kind == kind else value, peak) for value, peak in read(frame, detector)]

    monkeypatch.setattr(detectors, function, {"fires": fires_spoiled, "read": read_spoiled}[function])
    require_a_mismatch("kind", kind, spoiled, "DETECTORS")


def spoil_effect(monkeypatch, kind, spoil):
    read_effect = parts.EffectPlan.__init__

    def read_spoiled(plan, part, config):
        read_effect(plan, part, config)
        if plan.kind == kind:
            spoil(plan)

    monkeypatch.setattr(parts.EffectPlan, "__init__", read_spoiled)


@pytest.mark.parametrize("kind", kinds_of(Effect))
def test_a_vector_depends_on_each_effect(monkeypatch, kind):
    def never_apply(plan):
        plan.condition = parts.Formula(lambda _frame: 0.0, "boolean")

    spoil_effect(monkeypatch, kind, never_apply)
    require_a_mismatch("kind", kind, "never applies", "EFFECTS")


@pytest.mark.parametrize(
    ("kind", "operand"),
    [
        (kind, name)
        for kind, option in kinds_of(Effect).items()
        for name, spec in specs_of(option).items()
        if spec.hint.formula and name not in ("who", "condition", "chance")
    ],
)
def test_a_vector_depends_on_each_operand_of_an_effect(monkeypatch, kind, operand):
    spoil_effect(monkeypatch, kind, lambda plan: plan.operands.pop(operand, None))
    require_a_mismatch("kind", kind, f"loses its '{operand}'", "EFFECTS")


@pytest.mark.parametrize("luck", [0.0, 1.0])
def test_a_vector_depends_on_an_effects_chance(monkeypatch, luck):
    def load_the_dice(plan):
        plan.luck = parts.Formula(lambda _frame: luck, "number")

    spoil_effect(monkeypatch, "add", load_the_dice)
    with pytest.raises(Mismatch):
        Replay(sample_vectors("chances").splitlines(), debug=True).play()


def test_a_kind_that_is_only_mentioned_fails_with_what_to_add():
    """Nothing is spoiled here, as if nothing depended on the spoiled kind."""
    with pytest.raises(pytest.fail.Exception, match=r"'tribute_from' gives 999.*FORMULAS in tests/runtimes/samples"):
        require_a_mismatch("op", "tribute_from", "gives 999", "FORMULAS")


@pytest.mark.parametrize("spoiled", ["weight", "rank", "cooldown", "considerations"])
def test_a_vector_depends_on_each_number_that_an_archetype_overrides(monkeypatch, spoiled):
    overridden = parts.Behavior.overridden

    def in_part(behavior, part):
        own = overridden(behavior, part)
        setattr(own, spoiled, getattr(behavior, spoiled))
        return own

    monkeypatch.setattr(parts.Behavior, "overridden", in_part)
    with pytest.raises(Mismatch):
        Replay(sample_vectors("variants").splitlines(), debug=True).play()
