import gc
import threading

import pytest
from PySide6.QtCore import QEvent, QLocale, QSettings
from PySide6.QtWidgets import QApplication

from app.main_window import MainWindow
from tests.widgets.designer import Designer


@pytest.fixture
def designer(qtbot, tmp_path):
    """A person at a real window. The test fails if it leaves a window or a thread behind."""
    # As in the application, garbage is collected only on the interface thread.
    gc.disable()
    threads = set(threading.enumerate())
    settings = QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)
    # A click on Listen must not take the port that real games call.
    settings.setValue("link/port", 0)
    window = MainWindow(settings)
    window.showNormal()
    window.resize(1366, 740)
    qtbot.waitExposed(window)
    window.activateWindow()
    yield Designer(qtbot, window)
    window.document.flush()
    window.document.undo_stack.setClean()
    for widget in QApplication.topLevelWidgets():
        widget.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    QLocale.setDefault(QLocale.c())
    gc.enable()
    gc.collect()
    assert [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()] == []
    assert set(threading.enumerate()) - threads == set()
