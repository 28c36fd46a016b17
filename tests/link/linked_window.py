"""A designer at the window, who also works the live link."""

from PySide6.QtCore import QPointF, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.runtimes.linking import PATIENCE
from tests.widgets.designer import LEFT, Designer


class LinkedWindow(Designer):
    def __init__(self, designer, relay):
        super().__init__(designer.qtbot, designer.window)
        self.bar = self.window.link_bar
        self._relay = relay

    @property
    def snapshot(self):
        return self.simulate.player.snapshot

    @property
    def status(self):
        return self.bar.status.full_text if self.bar.status.isVisible() else ""

    @property
    def notice(self):
        return self.bar.notice.text.text() if self.bar.notice.isVisible() else ""

    @property
    def runs(self):
        choice = self.simulate.transport.scenario
        return [choice.itemText(place) for place in range(choice.count())]

    def wait_for(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE * 1000)

    def until(self, game, condition):
        """The game plays frame after frame meanwhile."""
        self.wait_for(lambda: condition() or not game.do("frames", 1))

    def click_listen(self):
        self.click(self.bar.listen, QPointF(12, self.bar.listen.height() / 2))

    def choose_beside_listen(self, title):
        button = self.bar.listen

        def choose():
            menu = QApplication.activePopupWidget()
            action = next(each for each in menu.actions() if each.text() == title)
            QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())

        # The button waits while its menu is open.
        QTimer.singleShot(0, choose)
        self.click(button, QPointF(button.width() - 4, button.height() / 2))

    def listen(self, token=""):
        """On a port that the system picks, which it gives."""
        self.choose_beside_listen("Where to listen…")
        dialog = self.dialog()
        dialog.port.setValue(0)
        self.type(dialog.token, token, enter=False)
        self.click(dialog.listen)
        port = self.window.link.address.port
        self._relay.lead_to(port)
        return port

    def show_game(self, game=None):
        self.wait_for(lambda: self.status or (game and not game.do("frames", 1)))
        self.click(self.bar.status)
        self.wait_for(lambda: self.snapshot)

    def transport(self, name):
        bar = self.simulate.transport
        self.click(bar.widgetForAction(getattr(bar, name)))

    def pause(self, game):
        """Gives the last tick that the game played."""
        self.wait_for(self.simulate.transport.play.isEnabled)
        self.transport("play")
        self.until(game, lambda: "paused" in self.status)
        self.wait_for(lambda: self.snapshot.tick == game.tick - 1)
        return self.snapshot.tick
