"""The running application: where its settings and its log are, and what it does first."""

import signal
import sys
from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication

from app.faults import FaultReporter, start_log
from app.interpreter import tune_interpreter
from app.main_window import MainWindow, use_theme
from model.merging.merge import Merged
from model.recordings.file import is_recording
from model.schema.project import Project
from widgets.changes.merge_dialog import MergeDialog
from widgets.theme import icon


def _application() -> QApplication:
    application = QApplication(sys.argv[:1])
    application.setApplicationName("Mindbench")
    application.setWindowIcon(icon("head-cog", "#4477aa"))
    return application


def _settings() -> QSettings:
    return QSettings(
        str(Path(platformdirs.user_config_dir("Mindbench", False), "settings.ini")), QSettings.Format.IniFormat
    )


def run_merge(base: Project | None, ours: Project, theirs: Project) -> Merged | None:
    """Only the dialog that asks about conflicts. None if it is cancelled."""
    _application()
    collector = tune_interpreter()
    use_theme(str(_settings().value("theme", "")))
    merged = MergeDialog(None, base, ours, theirs).run()
    collector.stop()
    return merged


def run_application(source: str | None, plugin: Path | None) -> int:
    application = _application()
    collector = tune_interpreter()
    log = start_log(Path(platformdirs.user_log_dir("Mindbench", False), "mindbench.log"))
    window = MainWindow(_settings())
    FaultReporter(window, log).install()
    signal.signal(signal.SIGINT, lambda _number, _frame: window.close())
    window.show()

    def begin() -> None:
        has_recovered = window.recovery.offer()
        if source is not None and (not has_recovered or is_recording(Path(source))):
            window.files.open_source(source)
        if plugin is not None:
            window.files.use_plugin(plugin)

    QTimer.singleShot(0, begin)
    status = application.exec()
    collector.stop()
    return status
