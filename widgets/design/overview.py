"""The whole project as a graph: archetypes → sets → behaviors → considerations → inputs."""

from collections.abc import Hashable, Iterator

from PySide6.QtCore import QRectF
from PySide6.QtGui import QHideEvent, QResizeEvent

from model.records.contexts import Context
from model.schema import edits
from model.schema.base import Path
from model.schema.behaviors import Behavior, Consideration
from model.schema.paths import changed, get, put
from model.schema.project import Project
from widgets.common import Choice, ElidedLabel, button, column, label, row, scrolling, tip
from widgets.design.behavior.reading import reading_of, rewired
from widgets.diagram import HEAD, MARGIN, Box, Diagram, Link
from widgets.document import Document
from widgets.forms.editor import Editor
from widgets.theme import icon, theme

_TITLES = ("Archetypes", "Behavior sets", "Behaviors", "Considerations", "Inputs")
_COLUMNS = ("archetypes", "behavior_sets", "behaviors", "considerations", "inputs")
_PITCH = HEAD + 5
_BETWEEN = 44
_HINT = "Click a box to edit it. Drag from ⊕ to connect, and drag a line away to disconnect."


def _column_of(path: Path) -> int:
    return _COLUMNS.index(str(path[-2]))


def _connections(project: Project) -> Iterator[tuple[Path, Path, Path]]:
    """The place that holds each connection, and its two ends."""
    places = {
        name: {item.id: (name, place) for place, item in enumerate(getattr(project, name))}
        for name in ("behavior_sets", "behaviors", "inputs")
    }
    for collection, field, pool in (
        ("archetypes", "sets", "behavior_sets"),
        ("behavior_sets", "behaviors", "behaviors"),
    ):
        for index, item in enumerate(getattr(project, collection)):
            named = enumerate(getattr(item, field))
            yield from (
                ((collection, index, field, place), (collection, index), places[pool][name])
                for place, name in named
                if name in places[pool]
            )
    for index, behavior in enumerate(project.behaviors):
        for place, each in enumerate(behavior.considerations):
            path = ("behaviors", index, "considerations", place)
            yield (*path, "id"), path[:2], path
            if each.input in places["inputs"]:
                yield (*path, "input"), path, places["inputs"][each.input]


def _rows(project: Project, connections: list[tuple[Path, Path, Path]]) -> dict[Path, float]:
    """Behaviors stand in the order of their sets, beside their considerations; the rest as near as can be to theirs."""
    rows: dict[Path, float] = {}
    in_sets = [target for _place, source, target in connections if source[0] == "behavior_sets"]
    top = 0.0
    for path in dict.fromkeys([*in_sets, *(("behaviors", index) for index in range(len(project.behaviors)))]):
        count = len(get(project, path).considerations)
        rows |= {(*path, "considerations", place): top + place for place in range(count)}
        rows[path] = top + max(count - 1, 0) / 2
        top = top + max(count, 1) + 0.3
    neighbours: dict[Path, list[Path]] = {}
    for _place, source, target in connections:
        neighbours.setdefault(target if target[0] == "inputs" else source, []).append(
            source if target[0] == "inputs" else target
        )
    for name in ("behavior_sets", "archetypes", "inputs"):
        paths: list[Path] = [(name, index) for index in range(len(getattr(project, name)))]
        near = {path: sorted(rows[other] for other in neighbours.get(path, ())) or [top] for path in paths}
        wanted = {path: found[(len(found) - 1) // 2] for path, found in near.items()}
        free = 0.0
        for path in sorted(paths, key=wanted.__getitem__):
            rows[path] = max(wanted[path], free)
            free = rows[path] + 1
    return rows


def connected(project: Project, source: Path, target: Path) -> Project:
    """The project as it was, if the two cannot be connected."""
    source, target = sorted((source, target), key=_column_of)
    holder = get(project, source)
    named = get(project, target)
    match _column_of(source), _column_of(target):
        case (0, 1) | (1, 2):
            pool = (*source, "sets" if source[0] == "archetypes" else "behaviors")
            return project if named.id in get(project, pool) else edits.append(project, pool, named.id)
        case (2, 3):
            pool = (*source, "considerations")
            copy = changed(named, id=edits.unique_id(named.id, edits.taken_ids(project, pool)))
            return project if target[:2] == source else edits.append(project, pool, copy)
        case (2, 4):
            pool = (*source, "considerations")
            return edits.append(
                project,
                pool,
                edits.new_part(project, pool, Consideration, name=named.label(), **reading_of(project, named)),
            )
        case (3, 4) if holder.input != named.id:
            return put(project, source, rewired(project, holder, named))
    return project


class OverviewPage(Editor):
    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self._laid_out: tuple[Project, list[tuple[Path, Path, Path]], dict[Path, float]] | None = None
        self._said: tuple[Project | None, str] = None, ""
        """What the last drag did, which is shown until the project changes again."""
        self.diagram = Diagram()
        self.agent = Choice(12)
        self.note = ElidedLabel("muted")
        self.diagram.hint = "Archetypes, sets and behaviors appear here as you make them."
        document.interrupted.connect(self.diagram.let_go)
        self.diagram.clicked.connect(self._open)
        self.diagram.joined.connect(self._connect)
        self.diagram.relinked.connect(self._disconnect)
        observed = document.observed
        self.play = button(
            "play",
            "Play",
            "Run the scenario, and show one agent's scores here",
            lambda: observed.play_wanted.emit(not observed.is_playing),
        )
        self.agent.setToolTip(tip("The agent whose scores are shown."))
        self.agent.on_pick(observed.watch_wanted.emit)
        tools = row(self.play, self.agent, self.note)
        self._titles = [label(title, "heading") for title in _TITLES]
        tools.setStretch(2, 1)
        titles = row(*self._titles, None, spacing=0)
        titles.setContentsMargins(MARGIN, 0, 0, 0)
        for place in range(len(_TITLES)):
            titles.setStretch(place, 1000)
        self.setLayout(column(tools, titles, scrolling(self.diagram), margin=6, spacing=4))
        observed.snapshot_changed.connect(self.refresh)

    def hideEvent(self, _event: QHideEvent) -> None:
        self.document.observed.play_wanted.emit(False)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self.refresh()

    def _open(self, key: Path | None) -> None:
        if key in self.diagram.boxes:
            self.document.reveal(key or ())

    def _connect(self, source: Path, target: Path) -> None:
        if connected(self.document.project, source, target) is self.document.project:
            self.note.setText(
                "Those are connected already, or cannot be. Connect neighbouring columns, or a behavior to an input."
            )
        else:
            self.document.edit("Connect", source, lambda project: connected(project, source, target))

    def _disconnect(self, place: Path, dropped_on: Path | None) -> None:
        source, target = next((link.source, link.target) for link in self.diagram.links if link.key == place)
        assert isinstance(source, tuple) and isinstance(target, tuple)

        def change(project: Project) -> Project:
            goes_elsewhere = dropped_on is not None and _column_of(dropped_on) == _column_of(target) != 3
            if dropped_on and goes_elsewhere:
                project = connected(project, source, dropped_on)
            if place[-1] == "input":
                return project if goes_elsewhere else put(project, place, "")
            return edits.remove(project, place[:-1] if place[-1] == "id" else place)

        names = [get(self.document.project, end).label() for end in (target, source)]
        if dropped_on not in (source, target) and self.document.edit("Disconnect", source, change):
            # The graph is laid out anew, so what was let go may leave the view.
            self._said = self.document.project, "“{}” is no longer connected to “{}”. Undo puts it back.".format(*names)
            self.refresh()

    def _best_contexts(self) -> dict[str, Context]:
        snapshot = self.document.observed.snapshot
        if snapshot is None:
            return {}
        best_last = sorted(snapshot.contexts, key=lambda each: (each.won, not each.vetoes, each.score))
        return {each.behavior.id: each for each in best_last}

    def _box(self, path: Path, rect: QRectF, contexts: dict[str, Context]) -> Box:
        item = get(self.document.project, path)
        owner = get(self.document.project, path[:2])
        context = contexts.get(owner.id) if isinstance(owner, Behavior) else None
        color = getattr(owner, "color", theme().muted)
        has_port = path[0] != "inputs"
        if context and item is owner:
            told = (
                f"{item.label()} → {context.target_name}: {context.score:.3f}\n{'; '.join(context.blocked_by)}".strip()
            )
            score = f"★ {context.score:.2f}" if context.won else f"{context.score:.2f}"
            return Box(
                path, rect, item.label(), color, score, (), True, context.won, min(max(context.score, 0), 1), told
            )
        phases = (phase for handler in self.document.project.handlers for phase in handler.phases)
        if path[0] == "behavior_sets" and any(item.id in phase.sets for phase in phases):
            return Box(
                path, rect, item.label(), color, "phase", (), True, tooltip="An emergency's phase brings this set in."
            )
        response = (
            next((each.response for each in context.factors if each.consideration.id == item.id), None)
            if context
            else None
        )
        return Box(
            path,
            rect,
            item.label(),
            color,
            "" if response is None else f"{response:.2f}",
            (),
            has_port,
            bar=response or 0.0,
        )

    def refresh(self) -> None:
        project = self.document.project
        observed = self.document.observed
        if self._laid_out is None or self._laid_out[0] is not project:
            connections = list(_connections(project))
            self._laid_out = project, connections, _rows(project, connections)
        _project, connections, rows = self._laid_out
        pitch = max(130, (self.width() - 2 * MARGIN - 34 + _BETWEEN) // len(_COLUMNS))
        for title in self._titles:
            title.setMaximumWidth(pitch)
        contexts = self._best_contexts()
        snapshot = observed.snapshot
        boxes = [
            self._box(
                path, QRectF(MARGIN + _column_of(path) * pitch, 6 + at * _PITCH, pitch - _BETWEEN, HEAD), contexts
            )
            for path, at in rows.items()
        ]
        lit: set[Hashable] = {box.key for box in boxes if box.is_lit}
        self.diagram.show_graph(boxes, [Link(*each) for each in connections], lit)
        agents = [pair for pair in snapshot.knowers if not pair[0].startswith("faction:")] if snapshot else []
        self.agent.show_options(agents, snapshot.agent_view.id if snapshot and snapshot.agent_view else None)
        self.agent.setVisible(bool(agents))
        self.play.setEnabled(bool(project.scenarios))
        self.play.setText("Pause" if observed.is_playing else "Play")
        self.play.setIcon(icon(self.play.text().lower()))
        hint = self._said[1] if self._said[0] is project else _HINT
        self.note.setText(
            observed.obstacle or (f"At {snapshot.run.time_text(snapshot.tick)}. " if snapshot else "") + hint
        )
