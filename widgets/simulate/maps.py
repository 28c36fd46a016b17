"""The two maps side by side, with whatever must be said about the run below them."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QMenu, QToolTip, QWidget

from model.records.snapshot import Snapshot
from model.schema.project import Project
from widgets.common import Choice, add_action, button, column, label, menu_button, row, tip
from widgets.maps.canvas import Camera
from widgets.notice import Notice
from widgets.sharing import save_picture
from widgets.simulate.animation import Recorder
from widgets.simulate.animation_dialog import AnimationDialog
from widgets.simulate.banners import Banners
from widgets.simulate.interventions import ChangeDialog
from widgets.simulate.panels.panel import allow
from widgets.simulate.place_picker import PlacePicker
from widgets.simulate.player import Player
from widgets.simulate.standings import OutcomeBanner
from widgets.simulate.world_map import WorldMap
from widgets.theme import theme

_LEGEND = (
    "Colour is the faction, and the letters are the behavior. A thick line is a hit, and a cross is where one fell.\n"
    "The lit area is in sight now, and the rest is fog. Contacts fade with age. A dashed line ties a belief to "
    "the truth.\n"
    "Dark tiles are unexplored, dotted ones are guesses, and crossed ones are believed wrongly.\n"
    "Squares are places, larger and brighter for better. Rest on one for its score, or click it to ask why not.\n"
    "Drag an entity to move it, or a contact to mislead the agent. Right-click to set a property or plant a belief."
)


class MapPair(QWidget):
    def __init__(self, player: Player, *more_banners: QWidget) -> None:
        super().__init__()
        self._player = player
        self.camera = Camera(self)
        self.left = WorldMap(self.camera)
        self.right = WorldMap(self.camera)
        self.left_choice = Choice()
        self.right_choice = Choice()
        self.left_choice.setToolTip(tip("Show the truth, or what a second knower believes."))
        self.right_choice.setToolTip(tip("The agent or headquarters that every panel is about."))
        self.left_choice.on_pick(player.compare_with)
        self.right_choice.on_pick(player.watch)
        for each in (self.left, self.right):
            each.picked.connect(player.select)
            each.changed.connect(player.change)
            each.change_wanted.connect(self.ask_for_change)
        fit = button("fit-to-screen-outline", "", "Show the whole map. Drag to pan, and scroll to zoom.", self.frame)
        self.intervene = button(
            "hand-back-right-outline", "", "Set a property or plant a belief", lambda: self.ask_for_change(None, None)
        )
        legend = button("help-circle-outline", "", _LEGEND, lambda: self._explain_marks(legend))
        self.places = PlacePicker(self)
        self.places.changed.connect(self._show_places)
        self.share = menu_button("camera-outline", "", "Save a picture or an animation", self.offer_saving)
        self.recorder = Recorder(self, player, self.picture)
        maps = row(
            column(row(self.left_choice, fit, self.intervene, spacing=1), self.left, spacing=3),
            column(row(self.right_choice, self.places.button, self.share, legend, spacing=1), self.right, spacing=3),
        )
        maps.setStretch(0, 1)
        maps.setStretch(1, 1)
        self.warning = label(role="banner", wrap=True)
        self.alarm = label(role="alarm", wrap=True)
        self.warning.hide()
        self.alarm.hide()
        self.notice = Notice()
        self.variation = Notice()
        self.outcome = OutcomeBanner(player)
        self.banners = Banners(self.outcome, self.variation, self.notice, self.alarm, self.warning, *more_banners)
        self.setLayout(whole := column(maps, self.banners, margin=2, spacing=2))
        whole.setStretch(0, 1)

    def _explain_marks(self, beside: QWidget) -> None:
        QToolTip.showText(beside.mapToGlobal(beside.rect().bottomLeft()), tip(_LEGEND), beside)

    def offer_saving(self, menu: QMenu) -> None:
        add_action(menu, "The maps…", lambda: save_picture(self.window(), self.picture(), "Maps"), "As a PNG")
        animation = add_action(
            menu, "An animation of the maps…", self._ask_for_animation, "A span of the run, as a GIF"
        )
        animation.setEnabled(self._player.abilities.can_seek)

    def _ask_for_animation(self) -> None:
        self._player.set_playing(False)
        if snapshot := self._player.snapshot:
            AnimationDialog(self, snapshot, self.recorder).open()

    def picture(self) -> QImage:
        """Both maps and their banners, with captions and the time in place of the controls."""
        snapshot = self.left.snapshot
        picture = self.grab().toImage()
        with QPainter(picture) as painter:
            painter.setFont(self.font())
            painter.fillRect(QRect(0, 0, self.width(), self.left.y()), QColor(theme().window))
            painter.setPen(QColor(theme().text))
            time = f" at {snapshot.run.time_text(snapshot.tick)}" if snapshot else ""
            for canvas, caption in (
                (self.left, self.left_choice.currentText() + time),
                (self.right, self.right_choice.currentText()),
            ):
                above = QRect(canvas.x(), 0, canvas.width(), canvas.y())
                painter.drawText(above, Qt.AlignmentFlag.AlignCenter, caption)
        return picture

    def ask_for_change(self, subject: str | None, knower: str | None, field: str | None = None) -> None:
        self._player.set_playing(False)
        snapshot = self._player.snapshot
        if snapshot and self._player.abilities.can_be_edited:
            dialog = ChangeDialog(self, snapshot, subject, knower, field)
            dialog.chosen.connect(self._player.change)
            dialog.open()

    def frame(self) -> None:
        if snapshot := self._player.snapshot:
            self.camera.frame(snapshot.run.ground, [marker.position for marker in snapshot.markers])

    def show_snapshot(self, snapshot: Snapshot) -> None:
        watched = snapshot.agent_view
        second = snapshot.second_view
        options: list[tuple[str | None, str]] = [(knower, f"What {name} believes") for knower, name in snapshot.knowers]
        abilities = self._player.abilities
        allow(self.intervene, abilities.edit_refusal)
        self.left.allows_dragging = self.right.allows_dragging = abilities.can_be_edited
        world = "True world" if abilities.tells_truth else "The world as reported"
        self.left_choice.show_options([(None, world), *options], second.id if second else None)
        self.right_choice.show_options(
            options or [(None, "There are no agents in this scenario")], watched.id if watched else None
        )
        self.left.show_snapshot(snapshot, second)
        self.right.show_snapshot(snapshot if watched else None, watched)
        self.places.show_snapshot(snapshot)
        self._show_places()
        alarms = [plan.headline(snapshot.names) for plan in snapshot.plans if plan.standing != "normal"]
        more = " There are more in the Emergency panel." if len(alarms) > 2 else ""
        for banner, text in ((self.alarm, "\n".join(alarms[:2]) + more), (self.warning, "\n".join(snapshot.warnings))):
            banner.setText(text)
            banner.setVisible(bool(text))
        self._show_notice(snapshot)

    def _show_places(self) -> None:
        self.right.show_places(self.places.layer)

    def _show_notice(self, snapshot: Snapshot) -> None:
        player = self._player
        edited = [tick for tick, each in snapshot.run.edits if isinstance(each, Project) and tick > snapshot.tick]
        restarts = {"Restart": player.restart, "Restart and come back here": lambda: player.restart(player.tick)}
        if player.remark:
            self.notice.say(player.remark, {})
        elif player.held_back:
            self.notice.say(player.held_back, restarts)
        elif edited:
            self.notice.say(
                f"This is before your edit at {snapshot.run.time_text(edited[0])}, so it ran without that.",
                restarts,
            )
        else:
            self.notice.hide()
