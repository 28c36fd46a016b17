"""What could be typed next in a formula, and the kind of each word that is already there."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace

from model.formula import tree as t
from model.formula.aggregates import AGGREGATES
from model.formula.check import check
from model.formula.functions import FUNCTIONS, SPECIAL_FORMS
from model.formula.syntax import KEYWORDS
from model.formula.tree import Scope, Vocabulary

_WORDS = re.compile(
    r"""(?P<text>"(?:[^"\\]|\\.)*"?|'[^']*'?)|(?P<field>(?<=\.)[^\W\d]\w*)"""
    r"|(?P<function>[^\W\d]\w*(?=\())|(?P<name>[^\W\d]\w*)|(?P<number>\d[\d.]*(?:[eE][+-]?\d+)?)"
)
_CALLS = {
    **{name: (item.usage, item.summary) for name, item in AGGREGATES.items()},
    **{name: (item.usage, item.summary) for name, item in FUNCTIONS.items()},
    **SPECIAL_FORMS,
}


@dataclass(frozen=True)
class Completion:
    text: str
    detail: str = ""


def _unmarked(text: str) -> str:
    """Hindi, Thai and many other scripts write vowels as marks, which \\w leaves out. A letter stands in for each."""
    return "".join("ª" if unicodedata.category(each)[0] == "M" else each for each in text)


def words_of(text: str) -> Iterator[tuple[str, int, int]]:
    """Kind, start and end. It copes with a formula that does not parse."""
    for match in _WORDS.finditer(_unmarked(text)):
        yield "keyword" if match.group() in KEYWORDS else str(match.lastgroup), match.start(), match.end()


def completions(before: str, vocabulary: Vocabulary, scope: Scope) -> tuple[int, list[Completion]]:
    """For the text before the cursor: where the word being typed starts, and what could replace it."""
    kind, start, end = next(reversed(list(words_of(before))), ("", 0, 0))
    if end < len(before):
        kind = "field" if before.endswith(".") else "name"
        start = len(before)
    typed = before[start:]
    if kind == "number" or (kind == "text" and len(typed) > 1 and typed[-1] == typed[0]):
        return start, []
    if kind == "text":
        offered = _names(before[:start], vocabulary, scope)
    elif kind == "field":
        offered = _fields(before[: start - 1], vocabulary, scope)
    else:
        offered = _terms(before[:start], vocabulary, scope)
    wanted = typed.lstrip("\"'").casefold()
    fitting = [each for each in offered if wanted in each.text.casefold()]
    return start, sorted(fitting, key=lambda each: not each.text.lstrip('"').casefold().startswith(wanted))


def _type_before(text: str, vocabulary: Vocabulary, scope: Scope) -> str:
    """Of the chain of names or the simple call that the text ends with."""
    found = re.search(r"[^\W\d][\w.]*(\([^()]*\))?$", _unmarked(text.rstrip()))
    if not found:
        return "broken"
    chain = text[found.start() : found.end()]
    if re.search(rf"for\s+{re.escape(chain)}\s+in\s+factions", text):
        return t.FACTION
    return check(chain, vocabulary, replace(scope, result=t.ANYTHING)).node.type


def _fields(before: str, vocabulary: Vocabulary, scope: Scope) -> list[Completion]:
    owner = _type_before(before, vocabulary, scope)
    if owner == t.POINT:
        return [Completion("x"), Completion("y")]
    owner = t.ENTITY if owner == "broken" else owner
    return [
        Completion(name, t.describe_type(kind.type)) for name, kind in vocabulary.fields.items() if kind.owner == owner
    ]


def _expected_types(before: str, vocabulary: Vocabulary, scope: Scope) -> tuple[str, ...]:
    """What the text so far suggests that the next value will be."""
    if compared := re.search(r"(.*)[=!]=\s*$", before, re.DOTALL):
        return (_type_before(compared[1], vocabulary, scope),)
    if not before.strip():
        return (scope.result,)
    call = re.search(r"(\w+)\([^()]*$", _unmarked(before))
    return FUNCTIONS[call[1]].takes if call and call[1] in FUNCTIONS else ()


def _names(before: str, vocabulary: Vocabulary, scope: Scope) -> list[Completion]:
    hinted = _expected_types(before, vocabulary, scope)
    types = [each for each in dict.fromkeys(hinted) if each in vocabulary.names] or list(vocabulary.names)
    return [Completion(f'"{name}"', t.describe_type(each)) for each in types for name in vocabulary.names[each]]


def _terms(before: str, vocabulary: Vocabulary, scope: Scope) -> list[Completion]:
    bound = [before[slice(*each.span(1))] for each in re.finditer(r"for\s+(\w+)", _unmarked(before))]
    names = [*scope.variables, *dict(scope.parameters), *bound, "faction", "world", "time"]
    if scope.is_constraint:
        names.append("spot")
    calls = [Completion(f"{name}(", f"{usage}: {summary}") for name, (usage, summary) in sorted(_CALLS.items())]
    hosts = [Completion(f"{name}(", "a host function") for name in vocabulary.hosts]
    return [
        *map(Completion, names),
        *(Completion(name, f"a constant: {value:g}") for name, value in vocabulary.constants.items()),
        *hosts,
        *calls,
        *map(Completion, [*sorted(KEYWORDS), "known", "known_and_self", "factions"]),
    ]
