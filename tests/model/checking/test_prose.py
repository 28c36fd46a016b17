import pytest

from model.formats.project_file import load
from model.schema.effects import MakeNoise
from model.wording.plain_words import PlainWords
from projects import example_path


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("-self.damage * 2", "minus my damage × 2"),
        ("-2", "-2"),
        ("(1 + wary_time) / 2", "(1 + wary time) ÷ 2"),
        ("point(1, 2) + target.position", "(1, 2) + the target's position"),
        ("sqrt(target.health)", "sqrt(target's health)"),
        ("if in_view(target) then 1 else 0", "if target is in view then 1, else 0"),
        ('count(x for x in known where is_a(x, "unit"))', "the number of things of type Unit"),
        ("best(-e.health for e in contents(self))", "the one with the least health among things in self"),
        # Two members could not both be called "it".
        (
            "sum(count(b for b in contents(a)) for a in known)",
            "the total (count(b for b in contents(a))) of known things",
        ),
        ("1 +", "1 +"),
        ("point()", "point()"),
    ],
)
def test_a_formula_is_read_out(formula, words):
    assert PlainWords(load(example_path("last-stand"))).formula(formula) == words


def test_an_effect_at_its_recipient_says_who_that_is():
    words = PlainWords(load(example_path("heist")))
    assert words.part(MakeNoise(who="target"), ("behaviors", 0, "effects", 0)) == "Make a noise at the target"
