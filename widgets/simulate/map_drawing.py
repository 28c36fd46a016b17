"""Drawing a snapshot: the true world, or the world as one knower has it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from model.records.snapshot import AgentView, Contact, Marker, Snapshot
from model.world.ground import UNEXPLORED
from model.world.looks import Look
from widgets.maps.art import backdrop_of
from widgets.maps.places import PlaceLayer
from widgets.maps.sketch import Sketch
from widgets.simulate.fight_drawing import draw_falls, draw_hit_lines, draw_hit_numbers, list_lowest
from widgets.theme import tint

GUESS_BELOW = 0.6
"""A tile known with less confidence than this is drawn as a guess."""
_NOTICEABLE = 0.6
_TINY = 9
"""A radius in pixels."""
_ARROWS_FOR_ALL_UP_TO = 40


def on_show(markers: list[Marker]) -> list[Marker]:
    """All that are neither stationed nor packed in something with no room."""
    contents: dict[str | None, list[Marker]] = {}
    for marker in markers:
        contents.setdefault(marker.container, []).append(marker)
    shown = [marker for marker in contents.get(None, []) if not marker.stationed]
    # The list grows as it is read, which takes in rooms within rooms.
    for marker in shown:
        if marker.has_room:
            shown.extend(contents.pop(marker.id, []))
    return shown


def draw_truth(sketch: Sketch, snapshot: Snapshot, places: PlaceLayer | None = None) -> None:
    watched = snapshot.watched
    sketch.ground(snapshot.run.ground, snapshot.run.project.terrain_types, backdrop_of(snapshot.run.scenario))
    for route in snapshot.run.scenario.routes:
        points = [complex(*point) for point in route.points]
        sketch.line(points + points[: route.closed], tint(sketch.theme.muted, 0.35), 1, dashed=True)
    for marker in snapshot.markers:
        if marker.is_zone:
            sketch.zone(marker.position, marker.look)
    present = on_show(snapshot.markers)
    sketch.is_crowded = len(present) > _ARROWS_FOR_ALL_UP_TO
    sketch.legend.bar_names = [item.label() for item in snapshot.bars]
    for marker in present:
        if marker.sight is not None:
            outline = ground.held_inside(marker.sight) if (ground := snapshot.run.ground) else marker.sight
            sketch.region(outline.tolist(), marker.look.color, 0.15 if marker.id == watched else 0.04)
    _draw_places(sketch, snapshot, places)
    _draw_headquarters(sketch, snapshot, snapshot.headquarters)
    missing = (
        {belief.subject for belief in snapshot.agent_view.beliefs if belief.missing} if snapshot.agent_view else set()
    )
    by_id = {marker.id: marker for marker in present}
    draw_falls(sketch, snapshot)
    list_lowest(sketch, snapshot, by_id)
    draw_hit_lines(sketch, snapshot, by_id)
    for marker in present:
        if marker.id == watched or not sketch.is_crowded:
            _draw_intent(sketch, marker, marker.id == watched)
        target = by_id.get(marker.target or "")
        if (
            marker.id == watched
            and target
            and marker.intent is not None
            and abs(marker.intent - target.position) > _NOTICEABLE
        ):
            sketch.body(marker.intent, target.look, None, outline=target.look.color)
            sketch.caption(
                f"lost {target.name} here" if target.id in missing else f"thinks {target.name} is here",
                marker.intent,
                sketch.radius_of(target.look),
                sketch.theme.error,
                3,
            )
    for marker in sorted(present, key=_drawing_order):
        _draw_entity(sketch, marker, marker.id == watched)
    placed = {marker.id: (marker.position, marker) for marker in present}
    _draw_held(
        sketch,
        placed,
        [(marker.container, marker) for marker in snapshot.markers],
    )
    # After all bodies, so that no neighbour hides a bar, and from the bottom up, so that a stack keeps their order.
    for marker in sorted(present, key=lambda marker: -marker.position.imag):
        if marker.bars and not marker.is_zone:
            sketch.bars(marker.position, marker.look, marker.bars)
    for marker in sorted(present, key=lambda marker: marker.id != watched):
        _draw_badge(sketch, marker, marker.id == watched)
    draw_hit_numbers(sketch, snapshot, by_id)
    _ring_inspected(sketch, snapshot, placed)
    for marker in snapshot.markers:
        _draw_refusal(sketch, snapshot, marker)


def _draw_places(sketch: Sketch, snapshot: Snapshot, places: PlaceLayer | None) -> None:
    if places:
        answer = snapshot.answer
        places.draw(sketch, answer.target if answer and answer.behavior == places.scores.behavior.id else None)


def _ring_inspected(sketch: Sketch, snapshot: Snapshot, placed: dict[str, tuple[complex, Marker]]) -> None:
    if snapshot.inspected and snapshot.inspected.id != snapshot.watched and snapshot.inspected.id in placed:
        at, marker = placed[snapshot.inspected.id]
        sketch.ring(at, sketch.radius_of(marker.look) + 5, QColor(sketch.theme.text), 1.2, dashed=True)


def _drawing_order(marker: Marker) -> tuple[float, ...]:
    """Rooms go underneath, the largest first, and flares on top."""
    room_size = marker.look.radius if marker.has_room else 0
    return -room_size, marker.is_flare, marker.heading is not None


def _draw_held(
    sketch: Sketch, holders: dict[str, tuple[complex, Marker]], things: list[tuple[str | None, Marker]]
) -> None:
    contents: dict[str, list[Look]] = {}
    for holder, thing in things:
        if holder and holder in holders and not holders[holder][1].has_room:
            contents.setdefault(holder, []).append(thing.look)
    for holder, looks in contents.items():
        sketch.held(holders[holder][0], holders[holder][1].look, looks)


def _draw_refusal(sketch: Sketch, snapshot: Snapshot, marker: Marker) -> None:
    if refusal := snapshot.refusals.get(marker.id):
        error = sketch.theme.error
        sketch.caption(
            f"✕ {refusal.details['message']}", marker.position, sketch.radius_of(marker.look) + 8, error, 4, error
        )


def _draw_headquarters(sketch: Sketch, snapshot: Snapshot, bases: list[Marker]) -> None:
    for base in bases:
        sketch.body(base.position, base.look, None, outline=base.look.color)
        is_watched = snapshot.agent_view is not None and snapshot.agent_view.id == base.id
        if is_watched:
            sketch.ring(base.position, sketch.radius_of(base.look) + 6, QColor(sketch.theme.text), 1.5)
        sketch.caption(base.name, base.position, sketch.radius_of(base.look), sketch.theme.muted, int(is_watched))


def _draw_intent(sketch: Sketch, marker: Marker, is_watched: bool) -> None:
    if marker.behavior and marker.intent is not None:
        sketch.arrow(
            marker.position,
            marker.intent,
            tint(marker.look.color, 0.9 if is_watched else 0.45),
            1.6 if is_watched else 1,
            11,
        )


def _draw_badge(sketch: Sketch, marker: Marker, is_watched: bool) -> None:
    """Where bodies are tiny and many, badges would hide whose side each is on."""
    if marker.badge and (is_watched or not sketch.is_crowded or sketch.radius_of(marker.look) >= _TINY):
        sketch.badge(marker.position, marker.look, marker.badge)


def _draw_entity(sketch: Sketch, marker: Marker, is_watched: bool) -> None:
    at = marker.position
    radius = sketch.radius_of(marker.look)
    if marker.is_flare:
        sketch.flare(at, marker.look)
        return
    if marker.carries:
        for share in (0.15, 0.4, 1.0):
            sketch.ring(
                at, marker.carries * share * sketch.scale, tint(marker.look.color, 0.6 - 0.35 * share), 1.2, dashed=True
            )
    if marker.is_zone:
        radius = 0
    elif marker.has_room:
        sketch.room(at, marker.look, marker.heading)
    else:
        sketch.body(at, marker.look, marker.heading)
    if is_watched:
        sketch.ring(at, radius + 4, QColor(sketch.theme.text), 1.2)
    is_tiny = sketch.is_crowded and radius < _TINY
    is_agent = marker.heading is not None
    clearance = radius + (5 if is_watched else 2)
    name = f"{marker.name}: {marker.behavior.label()}" if is_watched and marker.behavior else marker.title
    if is_watched or not (is_agent and is_tiny):
        importance = 2 if is_watched else _usual_importance(marker)
        sketch.caption(name, at, clearance, None if is_agent else sketch.theme.muted, importance)
    if marker.speech or marker.stalled:
        border = sketch.theme.warning if marker.stalled else marker.look.color
        sketch.caption(
            " ".join(filter(None, ["?" if marker.stalled else "", marker.speech])),
            at,
            clearance,
            importance=1 + is_watched,
            border=border,
        )


def draw_agent_view(
    sketch: Sketch, snapshot: Snapshot, agent_view: AgentView, places: PlaceLayer | None = None
) -> None:
    ground = agent_view.ground
    truth = snapshot.run.ground
    own = agent_view.own
    sketch.is_crowded = len(on_show(snapshot.markers)) > _ARROWS_FOR_ALL_UP_TO
    sketch.ground(ground, snapshot.run.project.terrain_types, backdrop_of(snapshot.run.scenario))
    if ground and truth and agent_view.tile_confidence is not None and ground is not truth:
        explored = ground.kinds != UNEXPLORED
        sketch.hatch(
            ground,
            explored & (agent_view.tile_confidence < GUESS_BELOW),
            tint(sketch.theme.text, 0.3),
            Qt.BrushStyle.Dense7Pattern,
        )
        sketch.hatch(
            ground, explored & (ground.kinds != truth.kinds), QColor(sketch.theme.error), Qt.BrushStyle.DiagCrossPattern
        )
    # A game does not tell what is in sight.
    if own and not own.stationed and not snapshot.run.is_from_game:
        sketch.fog(ground, own.sight)
    _draw_places(sketch, snapshot, places)
    _draw_headquarters(sketch, snapshot, [base for base in snapshot.headquarters if base.id == agent_view.id])
    misplaced = sum(map(_is_elsewhere, agent_view.contacts))
    boxes = {belief.subject: belief.believed for belief in agent_view.beliefs if belief.field == "container"}
    fallen = {fall.id for fall in snapshot.falls if fall.killer}
    in_the_open = {None, *(marker.id for marker in snapshot.markers if marker.has_room)}
    loose = [contact for contact in agent_view.contacts if boxes.get(contact.marker.id) in in_the_open]
    for contact in sorted(loose, key=lambda contact: _drawing_order(contact.marker)):
        is_target = own is not None and own.target == contact.marker.id
        _draw_contact(sketch, contact, is_target, misplaced, contact.marker.id in fallen)
    if own and not own.stationed:
        _draw_intent(sketch, own, True)
        _draw_entity(sketch, own, True)
        sketch.bars(own.position, own.look, own.bars)
        _draw_refusal(sketch, snapshot, own)
    elif own:
        sketch.notice(f"{own.name} is stationed, and thinks with headquarters' memory.", at_top=True)
    holders = {contact.marker.id: (complex(*contact.belief.believed), contact.marker) for contact in loose}
    things = [
        (boxes.get(contact.marker.id), contact.marker) for contact in agent_view.contacts if not contact.belief.missing
    ]
    _draw_held(sketch, holders | ({own.id: (own.position, own)} if own else {}), things)
    for contact in loose:
        if contact.bars and not contact.marker.is_zone:
            sketch.bars(complex(*contact.belief.believed), contact.marker.look, contact.bars, _freshness(contact))
    if own and not own.stationed:
        _draw_badge(sketch, own, True)
        draw_hit_numbers(sketch, snapshot, {own.id: own}, only=own.id)
    _ring_inspected(sketch, snapshot, holders)


def _freshness(contact: Contact) -> float:
    """As an opacity."""
    return max(0.35, 1 / (1 + (contact.belief.age or 0.0) / 8))


def _is_elsewhere(contact: Contact) -> bool:
    return (
        contact.belief.true is not None
        and abs(complex(*contact.belief.believed) - contact.marker.position) > _NOTICEABLE
    )


def _draw_contact(sketch: Sketch, contact: Contact, is_target: bool, misplaced: int, has_fallen: bool) -> None:
    """The more contacts are misplaced, the more quietly those other than the target are tied to the truth."""
    belief = contact.belief
    marker = contact.marker
    error = sketch.theme.error
    if marker.is_flare:
        sketch.flare(complex(*belief.believed), marker.look)
        return
    believed = complex(*belief.believed)
    age = belief.age or 0.0
    radius = sketch.radius_of(marker.look)
    is_elsewhere = _is_elsewhere(contact)
    is_loud = is_target or misplaced <= 2
    if is_elsewhere and (is_target or misplaced <= _ARROWS_FOR_ALL_UP_TO):
        sketch.line(
            [believed, marker.position], tint(error, 1 if is_target else 0.4), 2 if is_target else 1.2, dashed=True
        )
        if is_loud:
            sketch.body(marker.position, marker.look, marker.heading, outline=error)
            sketch.caption(f"{marker.name} is really here", marker.position, radius, error, 3 if is_target else -2)
        else:
            sketch.ring(marker.position, 3, tint(error, 0.6), 1.2)
    if marker.is_zone:
        sketch.zone(believed, marker.look)
        radius = 0
    else:
        draw = sketch.room if marker.has_room else sketch.body
        draw(believed, marker.look, marker.heading if age == 0 else None, _freshness(contact))
    is_agent = marker.heading is not None
    words = [marker.name]
    color = None if is_agent or is_target else sketch.theme.muted
    if belief.status == "ghost":
        words = [f"{marker.name} ({'has fallen' if has_fallen else 'does not exist'})"]
        color = error
    elif belief.missing:
        words.append("missing")
    if age >= 0.5 and (is_elsewhere or is_agent):
        words.append(f"{age:.1f} s ago")
    sketch.caption(", ".join(words), believed, radius + 1, color, 3 if is_target else _usual_importance(marker))


def _usual_importance(marker: Marker) -> int:
    """Where captions overlap, an agent's goes before a thing's."""
    return -1 if marker.heading is None else 0
