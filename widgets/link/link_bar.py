"""The live link's controls, which every workspace has above it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QMenu, QProgressDialog, QWidget

from model.errors import MindbenchError
from model.formats.project_file import refuse_to_replace_a_project
from model.link.address import Address
from model.link.game import LinkedGame
from model.recordings.lines import SUFFIX
from widgets.common import add_action, button, menu_button, row, tip
from widgets.jobs import Job
from widgets.link.address_dialog import AddressDialog, remember_address, remembered_address
from widgets.link.game_status import GameStatus, is_narrow
from widgets.link.link_notice import LinkNotice
from widgets.link.live_link import LiveLink
from widgets.sharing import ask_where


class LinkBar(QWidget):
    """Only Listen and its menu, until a game connects. The window places `notice`."""

    said = Signal(str)

    def __init__(self, link: LiveLink, settings: QSettings) -> None:
        super().__init__()
        self._link = link
        self._settings = settings
        self.notice = LinkNotice(link)
        self.status = GameStatus(link)
        self.tuning = QCheckBox("Live tuning")
        self.tuning.setToolTip(tip("Send the project to the connected games now, and again at each edit."))
        self.tuning.clicked.connect(link.set_tuning)
        self.listen = button("access-point", "Listen", "")
        self.listen.setCheckable(True)
        self.listen.clicked.connect(self._set_listening)
        self.more = menu_button("dots-vertical", "", "Where to listen, and saving what a game has sent", self._fill)
        self.setLayout(whole := row(self.status, self.tuning, row(self.listen, self.more, spacing=0), spacing=8))
        whole.setContentsMargins(0, 0, 2, 0)
        self._saving = Job(self)
        self._progress: QProgressDialog | None = None
        self._saved_to = Path()
        self._saving.produced.connect(self._show_progress)
        self._saving.ended.connect(self._on_saved)
        link.said.connect(self.said)
        link.polled.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        link = self._link
        has_a_game = any(game.is_connected for game in link.games)
        # While it is on it stays on show, as the next game to connect will get the project.
        self.tuning.setVisible(has_a_game or link.is_tuning)
        self.tuning.setChecked(link.is_tuning)
        self.listen.setChecked(link.address is not None)
        if link.address is None:
            self.listen.setText("Listen")
            self.listen.setToolTip(tip("Listen for a running game, to see its decisions and tune it."))
        else:
            self.listen.setText("Listening")
            self.listen.setToolTip(tip(f"Listening for games on {link.address}. Click to stop."))
        styles = Qt.ToolButtonStyle
        gives_way = has_a_game and is_narrow(self)
        self.listen.setToolButtonStyle(styles.ToolButtonIconOnly if gives_way else styles.ToolButtonTextBesideIcon)

    def _fill(self, menu: QMenu) -> None:
        for game in reversed(self._link.games):
            add_action(menu, f"Save {game.title} as a recording…", partial(self._save, game))
        menu.addSeparator()
        add_action(menu, "Where to listen…", self._ask_for_address)

    def _set_listening(self, is_on: bool) -> None:
        if not is_on:
            self._link.stop()
            self.said.emit("Stopped listening.")
            return
        try:
            self._listen(remembered_address(self._settings))
        except MindbenchError as error:
            self.notice.complain(str(error), {"Where to listen…": self._ask_for_address})
            self._refresh()

    def _ask_for_address(self) -> None:
        AddressDialog(self.window(), remembered_address(self._settings), self._listen).open()

    def _listen(self, address: Address) -> None:
        self._link.listen(address)
        remember_address(self._settings, address)
        self.notice.hide()
        self.said.emit(f"Listening on {self._link.address}. Start a game that connects.")

    def _save(self, game: LinkedGame) -> None:
        path = ask_where(self.window(), game.name, SUFFIX.removeprefix("."))
        if path is None:
            return
        try:
            refuse_to_replace_a_project(path)
        except MindbenchError as error:
            self._on_saved(str(error))
            return
        self._saved_to = path
        self._progress = QProgressDialog("Saving the recording…", "Cancel", 0, 100, self, minimumDuration=500)
        self._progress.canceled.connect(self._saving.cancel)
        self._saving.start(lambda: game.spool.save(path))

    def _show_progress(self, share: float) -> None:
        if self._progress:
            self._progress.setValue(int(100 * share))

    def _on_saved(self, trouble: str) -> None:
        if self._progress:
            self._progress.reset()
            self._progress.deleteLater()
            self._progress = None
        if trouble:
            self.notice.complain(f"The recording was not saved. {trouble}", {})
        else:
            self.said.emit(f"Saved {self._saved_to}")
