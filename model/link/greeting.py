"""Deciding from its first line whether a caller is a game that may come in."""

import hmac

from pydantic_core import from_json

from model.link.refusal import Refusal
from model.recordings.lines import STREAM_FORMAT, Json

_LONGEST_NAME = 40


def hello_in(line: bytes, token: str) -> Json:
    """Without its token, which must not end up in a recording. Raises Refusal."""
    try:
        hello = from_json(line)
    except ValueError:
        hello = None
    if not isinstance(hello, dict) or hello.get("kind") != "hello":
        raise Refusal("token" if token else "damaged", "Its first line is damaged, or is not a game's hello.")
    given = hello.pop("token", "")
    if token and not given:
        raise Refusal("token", "It gave no token, and this workbench asks for one.")
    if token and not hmac.compare_digest(_as_bytes(given), _as_bytes(token)):
        raise Refusal("token", "Its token is wrong.")
    if hello.get("stream") != STREAM_FORMAT:
        raise Refusal(
            "version",
            f"It speaks version {hello.get('stream')!s:.20} of the stream, and this Mindbench speaks version "
            f"{STREAM_FORMAT}. Give the game the runtime that this Mindbench exports.",
        )
    return {"kind": "hello", **hello}


def _as_bytes(token: object) -> bytes:
    return str(token).encode("utf-8", "surrogatepass")


def name_in(hello: Json) -> str:
    """On one line, and short enough for a list."""
    given = str(hello.get("game") or "")[:1000]
    name = " ".join("".join(each if each.isprintable() else " " for each in given).split())
    return f"{name[: _LONGEST_NAME - 1]}…" if len(name) > _LONGEST_NAME else name or "Game"
