"""Where the manual explains whatever has the focus."""

from collections.abc import Iterator

from PySide6.QtWidgets import QDialog, QDockWidget, QTabBar, QTabWidget, QWidget

from widgets.analyze.workspace import AnalyzeWorkspace
from widgets.design.outline import Outline
from widgets.design.workspace import DesignWorkspace
from widgets.forms.editor import Editor
from widgets.help.manual import Topic, section_about
from widgets.help.part_topics import DESIGN, topic_of_path

WIDGETS: dict[str, Topic] = {
    "Welcome": Topic("tutorial"),
    "OverviewPage": Topic("window", "Design", "Overview"),
    "TablePage": Topic("balance-table"),
    "PickerDialog": Topic("window", "Design", "A long list"),
    "NewConsideration": Topic("scoring", "Considerations"),
    "RecipeGallery": Topic("recipes", "Recipes"),
    "SaveRecipe": Topic("recipes", "Your own recipes"),
    "FormulaBox": Topic("formulas"),
    "SpeechBox": Topic("acting", "Speech"),
    "QueryChip": Topic("formulas", "Queries"),
    "QueryDialog": Topic("formulas", "Queries"),
    "ExportDialog": Topic("window", "Export"),
    "MergeDialog": Topic("teams", "What is a conflict"),
    "SimulateWorkspace": Topic("window", "Simulate"),
    "Transport": Topic("debugging"),
    "RecordingBar": Topic("recordings"),
    "LinkBar": Topic("live-link"),
    "LinkNotice": Topic("live-link", "When it goes wrong"),
    "AddressDialog": Topic("live-link", "Where to listen"),
    "ChangeDialog": Topic("debugging", "Editing while it runs"),
    "AnimationDialog": Topic("window", "Pictures and animations"),
    "ExpectationsPage": Topic("testing", "Expectations"),
    "SweepPage": Topic("testing", "Sweeps"),
    "BalancePage": Topic("balancing"),
    "TeachDialog": Topic("tuning", "Teach"),
    "ChangedDecisionsDialog": Topic("tuning", "Other decisions"),
    "AskDialog": Topic("tuning", "Ask me"),
    "ApplyDialog": Topic("balance-table", "Apply a table"),
    "LevelDialog": Topic("levels", "Import a level"),
}
"""By the name of the class, since some are not imported until they are needed."""
_IN_THE_TABLE = ("Inspector", "Matrix", "Agents", "Timeline", "Doing", "Events", "Emergency", "Chat", "Contents")
PANELS: dict[str, Topic] = {
    **{title: Topic("window", "Design", title) for title in ("Project", "Preview", "Usages")},
    **{title: Topic("window", "Panels", title) for title in _IN_THE_TABLE},
    "Scores": Topic("window", "Scores"),
    "Knowledge": Topic("knowledge"),
    "Merges": Topic("knowledge", "Merging"),
    "Review": Topic("recordings", "Review"),
    "Tune": Topic("debugging", "Editing while it runs"),
    "Move tester": Topic("moves", "The tester"),
}
"""By title. A panel or a dialog that is listed nowhere has the heading that is named after it."""


def own_topic(widget: QWidget) -> Topic | None:
    """None for a widget that is explained along with whatever is around it."""
    if topic := next((WIDGETS[kind.__name__] for kind in type(widget).__mro__ if kind.__name__ in WIDGETS), None):
        return topic
    if isinstance(widget, QDockWidget):
        return PANELS.get(widget.objectName()) or section_about(widget.objectName().removesuffix("?"))
    return section_about(widget.windowTitle()) if isinstance(widget, QDialog) else None


def topic_at(focus: QWidget | None, workspace: QWidget) -> Topic:
    """For the focus, if it is on show; and otherwise for what the workspace has selected."""
    for widget in _outward(focus if focus and focus.isVisible() else None):
        if isinstance(widget, Outline):
            break
        if topic := _topic_of(widget):
            return topic
    return _topic_of(workspace) or DESIGN


def _outward(widget: QWidget | None) -> Iterator[QWidget]:
    """A tab stands for the first thing on its page."""
    if isinstance(widget, QTabBar) and isinstance(tabs := widget.parentWidget(), QTabWidget):
        page = tabs.currentWidget()
        editors = [] if own_topic(page) else page.findChildren(Editor)
        widget = next((each for each in editors if len(each.path) > 2 and each.isVisible()), page)
    while widget:
        yield widget
        widget = widget.parentWidget()


def _topic_of(widget: QWidget) -> Topic | None:
    if topic := own_topic(widget):
        return topic
    if isinstance(widget, Editor):
        # A whole page can have the focus while something on it is selected.
        selection = widget.document.selection or ()
        is_selected_within = selection[: len(widget.path)] == widget.path
        return topic_of_path(widget.document.project, selection if is_selected_within else widget.path)
    if isinstance(widget, DesignWorkspace):
        return _topic_of(widget.page or widget.welcome)
    if isinstance(widget, AnalyzeWorkspace):
        return _topic_of(widget.tabs.currentWidget())
    return None
