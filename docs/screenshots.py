"""Makes the manual's pictures and the start page's thumbnails again: python docs/screenshots.py"""

import os
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from app.main_window import ANALYZE, DESIGN, SIMULATE, MainWindow, use_theme
from app.stealth_command import copy_game_files
from model.formats.export import RUNTIME_SOURCES
from model.link.address import Address
from model.records.questions import Question
from projects import EXAMPLES
from widgets.design.recipes.gallery import RecipeGallery
from widgets.design.welcome import THUMBNAIL_SIZE, thumbnail_path
from widgets.jobs import Job
from widgets.maps.canvas import Camera
from widgets.sharing import to_pillow
from widgets.simulate.animation import Frames, Recorder
from widgets.simulate.panels.corrections import Corrections
from widgets.simulate.world_map import WorldMap
from widgets.teach.sampler import Sampler
from widgets.teach.teach_dialog import TeachDialog
from widgets.theme import THEMES

IMAGES = Path(__file__).with_name("images")


def pause() -> None:
    QTest.qWait(5)
    # Waiting in Qt alone would keep the other threads from running.
    time.sleep(0.02)


def wait(window: MainWindow) -> None:
    QTest.qWait(400)
    while window.simulate.player.is_busy or any(job.is_running for job in window.findChildren(Job)):
        pause()


def capture(window: MainWindow, name: str, part: QWidget | None = None) -> None:
    wait(window)
    # The last snapshot may have changed the layout.
    QTest.qWait(200)
    (part or window).grab().save(str(IMAGES / f"{name}.png"))


def teaching(window: MainWindow) -> None:
    """The watched soldier should have shot."""
    corrections = window.findChild(Corrections)
    assert corrections is not None
    decision = window.simulate.scores.tree.scores[0].decision
    corrections.wanted.emit(decision.record, "should", "shoot", None)
    wait(window)
    window.document.reveal(("situations", 0))
    dialog = TeachDialog(window, window.document, Sampler())
    dialog.open()
    capture(window, "tutorial-teach", dialog)
    dialog.cards[0].apply.click()


def tutorial(window: MainWindow) -> None:
    window.commands["shooter"].trigger()
    capture(window, "tutorial-kit")
    window.tabs.setCurrentIndex(SIMULATE)
    window.simulate.player.seek(34)
    wait(window)
    scores = window.simulate.scores.tree
    scores.expand(scores.model().index(1, 0))
    capture(window, "tutorial-scores")
    teaching(window)
    window.tabs.setCurrentIndex(DESIGN)
    window.recipes.open_gallery()
    gallery = window.findChild(RecipeGallery)
    assert gallery is not None
    gallery.tiles.grid.setCurrentItem(gallery.tiles.grid.findItems("Heal an ally", Qt.MatchFlag.MatchExactly)[0])
    capture(window, "tutorial-gallery", gallery)
    gallery.add.click()
    capture(window, "tutorial-behavior")
    window.document.undo_stack.setClean()


def heist(window: MainWindow) -> None:
    window.open_example("heist", play=False)
    window.tabs.setCurrentIndex(SIMULATE)
    window.simulate.player.seek(200)
    wait(window)
    window.simulate.player.seek(142)
    window.simulate.player.watch("guard_2")
    window.simulate.why_not.ask(Question("chase"))
    for title in ("Why not", "Matrix"):
        window.simulate.bring_up(title)
    capture(window, "debugging")
    window.tabs.setCurrentIndex(DESIGN)
    window.document.select(("behaviors", 0, "considerations", 2))
    capture(window, "design")


def situations(window: MainWindow) -> None:
    window.open_example("squad", play=False)
    window.tabs.setCurrentIndex(DESIGN)
    window.document.select(("situations", 4))
    capture(window, "situations")


def animation(window: MainWindow) -> None:
    """The README's picture: the whole window, while a guard goes where the thief no longer is."""
    window.open_example("heist", play=False)
    window.tabs.setCurrentIndex(SIMULATE)
    window.resize(1000, 640)
    window.simulate.player.seek(120)
    wait(window)
    recorder = Recorder(window, window.simulate.player, lambda: window.grab().toImage())
    troubles: list[str] = []
    recorder.ended.connect(troubles.append)
    recorder.start(IMAGES / "simulate.gif", Frames(list(range(0, 121, 2)), milliseconds=160))
    while recorder.is_running:
        pause()
    if any(troubles):
        raise SystemExit(troubles[0])


def thumbnails(window: MainWindow) -> None:
    """Each example's true map, a few seconds in."""
    maps = {}
    for name in EXAMPLES:
        window.open_example(name, play=False)
        window.tabs.setCurrentIndex(SIMULATE)
        window.simulate.player.seek(30)
        wait(window)
        shown = window.simulate.maps
        camera = Camera(window)
        camera.move(shown.camera.centre, shown.camera.span)
        maps[name] = WorldMap(camera)
        maps[name].show_snapshot(shown.left.snapshot, None)
        maps[name].resize(THUMBNAIL_SIZE * 3)
    # The light theme last, which the manual's pictures are in.
    for theme_name in reversed(THEMES):
        use_theme(theme_name)
        for name, canvas in maps.items():
            picture = (
                canvas.grab().toImage().scaled(THUMBNAIL_SIZE * 2, mode=Qt.TransformationMode.SmoothTransformation)
            )
            to_pillow(picture).quantize(128, Image.Quantize.FASTOCTREE).save(
                thumbnail_path(name, theme_name), optimize=True
            )


def analyze(window: MainWindow) -> None:
    """The sweep that the manual walks through."""
    window.open_example("heist", play=False)
    window.document.set(("scenarios", 0, "sweep", "seeds"), 12)
    window.tabs.setCurrentIndex(ANALYZE)
    page = window.analyze.sweeps
    window.analyze.tabs.setCurrentWidget(page)
    page.run.click()
    wait(window)
    place = page.measure.findText("Gem is taken")
    page.measure.setCurrentIndex(place)
    page.measure.activated.emit(place)
    capture(window, "analyze")
    window.document.undo_stack.setClean()


def stealth(folder: Path) -> None:
    sys.path.append(str(RUNTIME_SOURCES / "python"))
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    import pygame
    from stealth_game.main import StealthGame
    from stealth_game.session import Settings

    copy_game_files(folder)
    game = StealthGame(Settings(folder))
    game.session.museum.runtime.set("thief", position=(13.5, 5.5))
    while not game.session.museum.speech:
        game.update(0.05)
    for _ in range(3):
        game.update(0.1)
    game.screen.draw()
    pygame.image.save(game.screen.surface, IMAGES / "stealth.png")
    game.close()


def live_link(window: MainWindow, folder: Path) -> None:
    """Ada has left her round for a coin. `stealth` has put the game in the folder, and on the path."""
    from pygame import Vector2
    from stealth_game.session import Session, Settings

    window.document.undo_stack.setClean()
    window.files.open_source(str(folder / "museum.mindbench.json"))
    window.link.listen(Address(port=0))
    assert window.link.address
    session = Session(Settings(folder, connect=True, port=window.link.address.port))
    for tick in range(40):
        session.advance(0.05, Vector2(tick < 6, 0))
        if tick == 16:
            session.museum.throw_coin()
        if tick == 1:
            wait(window)
            window.link_bar.status.click()
        pause()
    wait(window)
    window.simulate.player.step(-2)
    window.simulate.why_not.ask(Question("patrol"))
    window.simulate.bring_up("Why not")
    wait(window)
    session.advance(0.05, Vector2())
    capture(window, "live-link")
    session.close()


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        window = MainWindow(QSettings(str(Path(folder, "settings.ini")), QSettings.Format.IniFormat))
        window.showNormal()
        window.resize(1440, 860)
        thumbnails(window)
        tutorial(window)
        heist(window)
        situations(window)
        analyze(window)
        animation(window)
        stealth(Path(folder))
        live_link(window, Path(folder))
        window.close()
    application.quit()


if __name__ == "__main__":
    main()
