"""Telling which members of a list are the same ones in two versions of it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import product
from typing import Any, TypeAlias, TypeVar

from model.merging.places import name_of
from model.schema.base import LINK, Model
from model.schema.specs import Spec, specs_of

Traits: TypeAlias = Counter[Hashable]
"""What marks a part out: each value that is not a default, with the fields that lead to it."""
KeyT = TypeVar("KeyT", bound=Hashable)

_MOST_COMPARISONS = 40_000
_ALIKE_ENOUGH_TO_HAVE_MOVED = 0.5


def traits_of(value: object, trail: tuple[str, ...] = ()) -> Iterator[Hashable]:
    if isinstance(value, Model):
        if trail:
            yield trail, type(value)
        for name, spec in specs_of(type(value)).items():
            if getattr(value, name) != spec.default and (trail or name not in ("id", "name")):
                yield from traits_of(getattr(value, name), (*trail, name))
    elif isinstance(value, Mapping):
        for key, entry in value.items():
            yield from traits_of(entry, (*trail, key))
    elif isinstance(value, tuple) and not all(isinstance(member, float) for member in value):
        for member in value:
            yield from traits_of(member, trail)
    else:
        yield trail, value


def likeness(one: Traits, other: Traits) -> float:
    """The share of their traits that two parts have in common, from 0 to 1."""
    return (one & other).total() / max((one | other).total(), 1)


def candidates(old: Sequence[KeyT], new: Sequence[KeyT]) -> Iterable[tuple[KeyT, KeyT]]:
    """Every pair, or where that would take too long, the first with the first and so on."""
    return product(old, new) if len(old) * len(new) <= _MOST_COMPARISONS else zip(old, new, strict=False)


def numbered(keys: Iterable[KeyT]) -> list[tuple[KeyT, int]]:
    """Tells repeats apart. An id that is used twice is an error, but the project still opens."""
    seen = Counter[KeyT]()
    found = []
    for key in keys:
        found.append((key, seen[key]))
        seen[key] += 1
    return found


def is_keyed(spec: Spec) -> bool:
    """Whether each member of this list has something that identifies it, whatever else changes."""
    assert spec.element
    if spec.element.classes:
        return all(each.identified_by in each.model_fields for each in spec.element.classes)
    return bool(spec.hint.refers_to) or spec.hint.editor in ("options", LINK) or spec.element.shape == "choice"


def key_of(member: object) -> str:
    return str(getattr(member, member.identified_by) if isinstance(member, Model) else name_of(member))


def pair_up(spec: Spec, old: Sequence[Any], new: Sequence[Any]) -> dict[int, int]:
    """For each position in the new list whose member was in the old one, its position there."""
    if is_keyed(spec):
        was_at = {key: position for position, key in enumerate(numbered(map(key_of, old)))}
        return {position: was_at[key] for position, key in enumerate(numbered(map(key_of, new))) if key in was_at}
    pairs = _unchanged_in_order(old, new)
    old_gaps = _gaps(len(old), set(pairs.values()))
    new_gaps = _gaps(len(new), set(pairs))
    _pair_moved(old, new, pairs)
    _pair_edited(old, new, pairs, old_gaps, new_gaps)
    _pair_replaced(pairs, old_gaps, new_gaps)
    return dict(sorted(pairs.items()))


def _unchanged_in_order(old: Sequence[Any], new: Sequence[Any]) -> dict[int, int]:
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    pairs = {block.b + offset: block.a + offset for block in blocks for offset in range(block.size)}
    # Of two equal steps, the matcher takes the first, even where it is plainly the second that stayed.
    for shift in (0, len(old) - len(new)):
        positions = range(max(0, -shift), min(len(new), len(old) - shift))
        in_place = {position: position + shift for position in positions if new[position] == old[position + shift]}
        if len(in_place) >= len(pairs):
            return in_place
    return pairs


def _gaps(length: int, unchanged: set[int]) -> dict[int, int]:
    """For each other position, how many unchanged members come before it."""
    gaps: dict[int, int] = {}
    for position in range(length):
        if position not in unchanged:
            gaps[position] = position - len(gaps)
    return gaps


def _pair_moved(old: Sequence[Any], new: Sequence[Any], pairs: dict[int, int]) -> None:
    waiting: dict[Hashable, list[int]] = {}
    for position in sorted(set(range(len(old))) - set(pairs.values())):
        waiting.setdefault(old[position], []).append(position)
    for position, member in enumerate(new):
        if position not in pairs and waiting.get(member):
            pairs[position] = waiting[member].pop(0)


def _pair_edited(
    old: Sequence[Any], new: Sequence[Any], pairs: dict[int, int], old_gaps: dict[int, int], new_gaps: dict[int, int]
) -> None:
    """Pairs those that are more like each other than like any other. A tie is left, rather than guessed at."""
    taken = set(pairs.values())
    old_traits = {was: Counter(traits_of(old[was])) for was in old_gaps if was not in taken}
    new_traits = {now: Counter(traits_of(new[now])) for now in new_gaps if now not in pairs}
    scores = {}
    for was, now in candidates(list(old_traits), list(new_traits)):
        score = likeness(old_traits[was], new_traits[now])
        may_be_it = old_gaps[was] == new_gaps[now] or score >= _ALIKE_ENOUGH_TO_HAVE_MOVED
        if type(old[was]) is type(new[now]) and may_be_it:
            scores[was, now] = score
    for best in sorted(set(scores.values()), reverse=True):
        level = [(was, now) for (was, now), score in scores.items() if score == best]
        level = [(was, now) for was, now in level if was not in taken and now not in pairs]
        old_rivals = Counter(was for was, _now in level)
        new_rivals = Counter(now for _was, now in level)
        for was, now in level:
            if old_rivals[was] == new_rivals[now] == 1:
                pairs[now] = was
                taken.add(was)


def _pair_replaced(pairs: dict[int, int], old_gaps: dict[int, int], new_gaps: dict[int, int]) -> None:
    """Where as many came as went between two unchanged members, each took the place of one."""
    went = _by_gap(old_gaps, set(pairs.values()))
    for gap, came in _by_gap(new_gaps, set(pairs)).items():
        if len(came) == len(went.get(gap, ())):
            pairs.update(zip(came, went[gap], strict=True))


def _by_gap(gaps: dict[int, int], paired: set[int]) -> dict[int, list[int]]:
    found: dict[int, list[int]] = {}
    for position, gap in gaps.items():
        if position not in paired:
            found.setdefault(gap, []).append(position)
    return found
