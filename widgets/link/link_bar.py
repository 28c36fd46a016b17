"""The live link's controls, which every workspace has above it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QMenu, QProgressDialog, QToolButton, QWidget

from model.errors import MindbenchError
from model.formats.project_file import refuse_to_replace_a_project
from model.link.address import Address
from model.link.game import LinkedGame
from model.recordings.lines import SUFFIX
from widgets.common import add_action, row, tip
from widgets.jobs import Job
from widgets.link.address_dialog import AddressDialog, remember_address, remembered_address
from widgets.link.game_status import GameStatus
from widgets.link.link_notice import LinkNotice
from widgets.link.live_link import LiveLink
from widgets.sharing import ask_where
from widgets.theme import icon


class LinkBar(QWidget):
    """One button, until a game connects. The window places `notice`."""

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
        self.listening = QAction(icon("access-point"), "&Listen for games", self, checkable=True)
        self.listening.triggered.connect(self._set_listening)
        self.listen = QToolButton(autoRaise=True, popupMode=QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self.listen.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.listen.setDefaultAction(self.listening)
        self.listen.setMenu(menu := QMenu(self.listen))
        menu.aboutToShow.connect(lambda: self._fill(menu))
        self.setLayout(row(self.status, self.tuning, self.listen, spacing=10))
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
        self.listening.setChecked(link.address is not None)
        if link.address is None:
            self.listening.setIconText("Listen")
            self.listening.setToolTip(tip("Listen for a running game, to see its decisions and tune it."))
        else:
            self.listening.setIconText("Listening")
            self.listening.setToolTip(tip(f"Listening for games on {link.address}. Click to stop."))

    def _fill(self, menu: QMenu) -> None:
        menu.clear()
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
