"""The running application: its settings, its log and its last line of defence."""

import contextlib
import logging
import signal
import sys
from pathlib import Path
from types import TracebackType

import platformdirs
from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from app.main_window import MainWindow
from widgets.common import message_box
from widgets.theme import icon


def run_application(source: str | None, plugin: Path | None) -> int:
    application = QApplication(sys.argv[:1])
    application.setApplicationName("Mindbench")
    application.setWindowIcon(icon("head-cog", "#4477aa"))
    # Left to itself, Python could destroy Qt objects from the simulation's thread.
    collector = GarbageCollector(interval=1.0)
    log = Path(platformdirs.user_log_dir("Mindbench", False), "mindbench.log")
    with contextlib.suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        logging.basicConfig(filename=log, encoding="utf-8", format="%(asctime)s %(message)s")
    settings = QSettings(
        str(Path(platformdirs.user_config_dir("Mindbench", False), "settings.ini")), QSettings.Format.IniFormat
    )
    window = MainWindow(settings)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        logging.error("Unexpected fault", exc_info=(kind, error, trace))
        if not window.findChildren(QMessageBox):
            detail = (
                f"{kind.__name__}: {str(error)[-200:]}\n\nYour project is still open and can be saved. "
                f"The details are in {log}."
            )
            message_box(window, QMessageBox.Icon.Critical, "Mindbench met a fault of its own.", detail).open()

    sys.excepthook = report
    signal.signal(signal.SIGINT, lambda _number, _frame: window.close())
    window.show()

    def begin() -> None:
        if not window.recovery.offer() and source is not None:
            window.files.open_source(source)
        if plugin is not None:
            window.files.use_plugin(plugin)

    QTimer.singleShot(0, begin)
    status = application.exec()
    collector.timer.stop()
    return status
