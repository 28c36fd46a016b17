"""Matching a level's names with a project's, however each is spelt."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

from model.schema.base import Item
from model.schema.edits import slug

ItemT = TypeVar("ItemT", bound=Item)


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    """PlayerStart, player_start and "Player start" all give the same two."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", name)
    return tuple(filter(None, slug(f"x {spaced}").split("_")[1:]))


def id_for(name: str, fallback: str) -> str:
    return slug(" ".join(words_of(name)), fallback)


def title_for(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).replace("_", " ").strip()
    return spaced if " " in name else spaced.capitalize()


def singular(word: str) -> str:
    """Both sides of a comparison go through this, so it need only be the same for a word and its plural."""
    return re.sub(r"(ies|ie|y|es|e|s)$", "", word) if len(word) > 3 else word


def _key(name: str) -> str:
    return "".join(map(singular, words_of(name)))


def named(items: Iterable[ItemT], name: str) -> ItemT | None:
    """The item with this id, or else with an id or a name that differs only in case, spacing or number."""
    key = _key(name)
    matches = [item for item in items if item.id == name or (key and key in (_key(item.id), _key(item.name)))]
    return min(matches, key=lambda item: (item.id != name, words_of(item.id) != words_of(name)), default=None)
