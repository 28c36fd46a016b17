"""A designer at the window, who also works the live link."""

from tests.runtimes.linking import PATIENCE
from tests.widgets.designer import Designer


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

    def listen(self, token=""):
        """On a port that the system picks, which it gives."""
        self.choose(self.bar.more, "Where to listen…")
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
        self.wait_for(lambda: self.snapshot)
        self.transport("play")
        self.until(game, lambda: "paused" in self.status)
        self.wait_for(lambda: self.snapshot.tick == game.tick - 1)
        return self.snapshot.tick
