"""The manual's pages: where they are, their headings, their HTML, and searching them."""

import html
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

ROOT = Path(__file__).parents[2]
_INSTALLED = Path(__file__).parent / "docs"
FOLDER = _INSTALLED if _INSTALLED.is_dir() else ROOT / "docs"
"""A wheel carries a copy of the checkout's docs."""
_FIRST = ("tutorial", "window", "problems", "world", "scoring", "acting", "formulas", "debugging", "testing")
_RUNTIMES = ("runtimes", "python", "csharp", "unity", "stealth-game", "actor", "runtime-calls", "saves", "stream")
_LAST = ("command-line", "files", "config", *_RUNTIMES, "performance", "limits", "compatibility", "architecture")
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_CONTEXT = 50


@dataclass(frozen=True)
class Topic:
    """A place in the manual. With no heading it is the top of the page."""

    page: str
    heading: str = ""
    row: str = ""
    """The first words of a table's row under that heading, to point out if there is one."""


@dataclass(frozen=True)
class Section:
    """A heading, and the plain text up to the next one."""

    page: str
    heading: str
    level: int
    text: str

    @property
    def topic(self) -> Topic:
        return Topic(self.page, self.heading)


def anchor_of(heading: str) -> str:
    """As GitHub makes it, so that one link works in both places."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def pages() -> list[str]:
    """A designer's pages first, and a programmer's last."""
    found = sorted(file.stem for file in FOLDER.glob("*.md"))
    ordered = (*_FIRST, *(name for name in found if name not in (*_FIRST, *_LAST)), *_LAST)
    return [name for name in ordered if name in found]


def _tokens(page: str) -> list[Token]:
    return _MARKDOWN.parse((FOLDER / f"{page}.md").read_text(encoding="utf-8"))


def _plain(token: Token) -> str:
    if token.children is None:
        return token.content
    return "".join(" " if child.type == "softbreak" else child.content for child in token.children)


@cache
def sections() -> tuple[Section, ...]:
    found = []
    for page in pages():
        tokens = _tokens(page)
        starts = [place for place, token in enumerate(tokens) if token.type == "heading_open"]
        for start, end in zip(starts, [*starts[1:], len(tokens)], strict=True):
            text = " · ".join(filter(None, map(_plain, tokens[start + 2 : end])))
            found.append(Section(page, _plain(tokens[start + 1]), int(tokens[start].tag[1]), " ".join(text.split())))
    return tuple(found)


def title_of(page: str) -> str:
    return next((section.heading for section in sections() if section.page == page), page)


def section_about(name: str) -> Topic | None:
    """The heading that is a name or its plural, or else the shortest that has one of those in it."""
    stem = re.escape(name.removesuffix("s").removesuffix("y"))
    named = [each for each in sections() if re.search(rf"\b{stem}(y|ies|e?s)?\b", each.heading, re.IGNORECASE)]
    return min(named, key=lambda each: len(each.heading)).topic if name and named else None


def search(text: str) -> list[tuple[Section, str]]:
    """The sections that have every word, the likeliest first, each with a line from it."""
    words = text.casefold().split()
    phrase = " ".join(words)

    def rank(section: Section) -> tuple[bool, bool, int]:
        in_heading = all(word in section.heading.casefold() for word in words)
        return not in_heading, section.page in _LAST, -section.text.casefold().count(phrase)

    found = [each for each in sections() if all(word in f"{each.heading} {each.text}".casefold() for word in words)]
    return [(each, _excerpt(each.text, [phrase, *words])) for each in sorted(found, key=rank)]


def _excerpt(text: str, sought: list[str]) -> str:
    hits = (re.search(re.escape(each), text, re.IGNORECASE) for each in sought)
    middle = next((hit.start() for hit in hits if hit), 0)
    start = text.rfind(" ", 0, max(0, middle - _CONTEXT // 2)) + 1
    end = text.find(" ", middle + _CONTEXT)
    return ("…" if start else "") + (f"{text[start:end]}…" if end > 0 else text[start:])


def file_at(address: str) -> Path:
    """What a link leads to. One that leaves the manual, such as to a runtime's source, starts from the packages."""
    return ROOT / address.removeprefix("../") if address.startswith("../") else FOLDER / address


def html_of(address: str) -> str:
    file = file_at(address)
    if not file.is_file():
        return f"<p>This copy of Mindbench does not include {html.escape(address.removeprefix('../'))}.</p>"
    if file.suffix != ".md":
        return f"<h1>{html.escape(file.name)}</h1><pre>{html.escape(file.read_text(encoding='utf-8'))}</pre>"
    tokens = _MARKDOWN.parse(file.read_text(encoding="utf-8"))
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            token.attrSet("id", anchor_of(_plain(tokens[place + 1])))
        if token.type == "table_open":
            token.attrs = {"width": "100%", "cellpadding": 5, "cellspacing": 0}
    rendered: str = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return rendered
