"""Thousands of random actions. MONKEY_SEEDS=100-120 tries other seeds, with every example in turn."""

import gc
import logging
import os
from collections import Counter

import pytest
from PySide6.QtWidgets import QApplication, QDialog

from model.formats.project_file import SUFFIX, load
from projects import EXAMPLES
from tests.widgets.monkey import Monkey
from widgets.forms.editor import Editor

ACTIONS = 500
_FIRST, _, _LAST = os.environ.get("MONKEY_SEEDS", "0-3").partition("-")
BUILT_ON_FIRST_USE = 120
"""Widgets that stay once made: the preview's dials, the recent files, the buttons of the strips."""


def census(designer):
    """The widgets that there are with nothing open."""
    designer.document.flush()
    designer.document.undo_stack.setClean()
    designer.window.commands["new"].trigger()
    for _ in range(3):
        designer.settle()
        gc.collect()
    widgets = QApplication.allWidgets()
    return len(widgets), Counter(type(each).__name__ for each in widgets if isinstance(each, Editor | QDialog))


@pytest.mark.parametrize("seed", range(int(_FIRST), int(_LAST or _FIRST) + 1))
def test_random_use_raises_nothing_and_leaks_nothing(designer, tmp_path, qtbot, qtlog, caplog, seed):
    monkey = Monkey(designer.window, tmp_path / "files", seed)
    count, kinds = census(designer)
    designer.open(EXAMPLES[seed % len(EXAMPLES)])
    with qtbot.capture_exceptions() as raised:
        while monkey.count < ACTIONS and not raised:
            monkey.act()
        monkey.dismiss_all()
    if raised:
        raise AssertionError("\n".join(["It went wrong after:", *monkey.trail])) from raised[0][1]
    assert [record.exc_text for record in caplog.records if record.levelno >= logging.ERROR] == []
    assert [each.message for each in qtlog.records if each.message.startswith(("QPainter", "QFont", "QObject"))] == []
    assert {"click", "drag", "type", "pick", "undo", "transport"} <= set(monkey.done)
    designer.document.save(file := tmp_path / f"end{SUFFIX}")
    assert load(file) == designer.project
    count_after, kinds_after = census(designer)
    assert kinds_after == kinds
    assert count_after <= count + BUILT_ON_FIRST_USE
