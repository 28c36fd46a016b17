"""Takes the manual's screenshots again: python docs/screenshots.py"""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.main_window import SIMULATE, MainWindow

IMAGES = Path(__file__).with_name("images")


def capture(window: MainWindow, name: str) -> None:
    QTest.qWait(300)
    while window.simulate.player.is_busy:
        QTest.qWait(50)
    window.grab().save(str(IMAGES / f"{name}.png"))


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        window = MainWindow(QSettings(str(Path(folder, "settings.ini")), QSettings.Format.IniFormat))
        window.showNormal()
        window.resize(1440, 800)
        window.open_example("first-steps", play=False)
        window.document.select(("behaviors", 0, "considerations", 3))
        capture(window, "design")
        window.open_example("heist", play=False)
        window.tabs.setCurrentIndex(SIMULATE)
        window.simulate.player.seek(34)
        capture(window, "simulate")
        window.close()
    application.quit()


if __name__ == "__main__":
    main()
