"""Faults that a user can cause, and the words that help to mend them."""

import difflib
from collections.abc import Iterable


class MindbenchError(Exception):
    """A fault whose message is written for the user and is shown with no traceback."""

    exit_status = 2


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence naming the closest choice, with a leading space, or nothing if none is close."""
    by_folded = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.6)
    return f" Did you mean '{by_folded[close[0]]}'?" if close else ""
