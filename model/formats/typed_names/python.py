"""Typed names as a Python module."""

from collections.abc import Mapping

from model.formats.typed_names.catalog import NOTICE, Catalog
from model.formats.typed_names.identifiers import identifiers, pascal_case, upper_snake_case

_TYPES = {"number": "float", "boolean": "bool", "point": "Sequence[float]"}
"""Every other kind of value is an id."""


def file_name(stem: str) -> str:
    return f"{upper_snake_case(stem).lower()}_names.py"


def source(catalog: Catalog, _stem: str) -> str:
    parts = [f'"""{NOTICE}"""\n\nfrom collections.abc import Sequence\nfrom typing import Final, TypedDict']
    parts += [_class(title, members) for title, members in catalog.groups.items()]
    titles = identifiers(catalog.options, lambda name: f"{pascal_case(name)}Options")
    for name, options in catalog.options.items():
        parts.append(_class(titles[name], {option: [] for option in options}))
    parts.append(_values(catalog.fields))
    return "\n\n\n".join(parts) + "\n"


def _escaped(text: str) -> str:
    # Some versions of Python print a character that others escape, so the file would depend on who exported it.
    return text.encode("unicode_escape").decode("ascii").replace('"', '\\"')


def _docstring(lines: list[str]) -> str:
    text = "\n    ".join(line.replace("\\", "\\\\").replace('"', '\\"') for line in lines)
    return f'    """{text}"""'


def _class(title: str, members: Mapping[str, list[str]]) -> str:
    lines = []
    for member, name in identifiers(members, upper_snake_case).items():
        lines.append(f'    {name}: Final = "{_escaped(member)}"')
        if members[member]:
            lines.append(_docstring(members[member]))
    return "\n".join([f"class {title}:", *(lines or ["    pass"])])


def _values(fields: Mapping[str, str]) -> str:
    """In the form that allows keywords as keys. `add` has an argument of its own for the type."""
    fields = {name: kind for name, kind in fields.items() if name != "type"}
    lines = ["Values = TypedDict(  # noqa: UP013", '    "Values",', "    {"]
    lines += [f'        "{_escaped(name)}": {_TYPES.get(kind, "str")} | None,' for name, kind in fields.items()]
    lines += ["    },", "    total=False,", ")"]
    lines.append('"""For `add` and `set`, which take properties as keywords: `**Values(position=(1, 2))`."""')
    return "\n".join(lines)
