"""A query read out in words: the number of enemies in view within 8 m."""

from collections.abc import Callable, Mapping

from model.formula.queries import MEASURES, Query

_FORMS = {
    "count": "the number of {many}{which}",
    "any": "there are {many}{which}",
    "none": "there are no {many}{which}",
    "nearest": "the nearest {one}{to}{which}",
    "farthest": "the farthest {one}{away}{which}",
    "weakest": "the {one} with the least {value}{which}",
    "strongest": "the {one} with the most {value}{which}",
    "nearest_distance": "the distance{away} to the nearest {one}{which}",
    "total": "the total {value} of {many}{which}",
    "average": "the average {value} of {many}{which}",
    "lowest": "the lowest {value} of {many}{which}",
    "highest": "the highest {value} of {many}{which}",
    "middle": "the middle of {many}{which}",
}
_NOUNS = {
    "": ("known thing", "known things"),
    "enemies": ("enemy", "enemies"),
    "allies": ("ally", "allies"),
    "ours": ("member of my faction", "members of my faction"),
}


def query_words(query: Query, say: Callable[[str], str], types: Mapping[str, str], factions: Mapping[str, str]) -> str:
    """`say` reads out a formula, in which the member is "it"."""
    one, many = _NOUNS[query.side]
    if query.faction:
        name = factions.get(query.faction, query.faction)
        one = f"member of {name}"
        many = f"members of {name}"
    if query.type:
        # Nothing tells the plural of a type's name.
        name = types.get(query.type, query.type)
        has_side = query.side or query.faction
        one = f"{one} of type {name}" if has_side else name
        many = f"{many if has_side else 'things'} of type {name}"
    origin = "" if query.origin == "self" else say(query.origin)
    return _FORMS[query.measure].format(
        one=one,
        many=many,
        value=_value_words(query, say),
        to=origin and f" to {origin}",
        away=origin and f" from {origin}",
        which=_narrowing_words(query, say, origin),
    )


def _value_words(query: Query, say: Callable[[str], str]) -> str:
    if not MEASURES[query.measure].takes_value:
        return ""
    known = {f"distance({query.member})": "distance", f"age({query.member})": "time since seen"}
    if query.value in known:
        return known[query.value]
    is_field = query.value.removeprefix(f"{query.member}.").isidentifier()
    return say(query.value).removeprefix("its ") if is_field else f"({say(query.value)})"


def _narrowing_words(query: Query, say: Callable[[str], str], origin: str) -> str:
    words = ""
    if query.in_view:
        words += " in view"
    if query.within:
        words += f" within {say(query.within)} m"
    if query.within and origin:
        words += " of it" if MEASURES[query.measure].takes_distance else f" of {origin}"
    if query.with_self:
        words += " (counting me)"
    if query.condition:
        words += f" (where {say(query.condition)})"
    return words
