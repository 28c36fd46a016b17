"""The places that an agent is offered, and those that its teammates have reserved."""

from .frame import TRUTH, Frame
from .names import FACTION, POSITION, index_of
from .parts import Behavior, Places
from .places import FIRST_PLACE, SLACK, on_grid, on_rings, place_at, point_at
from .state import Reservation, State


def _can_stand(frame: Frame, place: int) -> bool:
    """A game that supplies all candidates itself need not say."""
    return not hasattr(frame.state.game, "can_stand") or frame.ask("can_stand", "boolean", point_at(place)) == 1


def _around(frame: Frame, behavior: Behavior, places: Places) -> set[int]:
    game = frame.state.game
    frame.variables[1] = frame.agent
    centre = places.around.run(frame)
    if not abs(centre) < 1e9:
        return set()
    if hasattr(game, "candidate_places"):
        middle = (centre.real, centre.imag)
        supplied = game.candidate_places(frame.me.id, frame.view == TRUTH, behavior.id, middle, places.settings)
        if supplied is not None:
            return {place for point in supplied if (place := place_at(complex(*point)))}
    if places.rings:
        points = on_rings(centre, places.inner, places.radius, places.spacing, places.rings)
    else:
        points = on_grid(centre, places.inner, places.radius, places.spacing)
    return {place for place in set(map(place_at, points)) if place and _can_stand(frame, place)}


def _is_headed_for(frame: Frame, behavior: Behavior, place: int) -> bool:
    """Such a place stays on offer when the area moves on, so that momentum keeps it."""
    doing = frame.me.doing(behavior.index)
    return doing.running and doing.target == place >= FIRST_PLACE and _can_stand(frame, place)


def is_candidate(frame: Frame, behavior: Behavior, places: Places, target: int) -> bool:
    if target < FIRST_PLACE:
        return False
    return _is_headed_for(frame, behavior, target) or target in _around(frame, behavior, places)


def candidates(frame: Frame, behavior: Behavior, places: Places) -> list[int]:
    """The nearest first, so that it wins a tie."""
    found = _around(frame, behavior, places)
    current = frame.me.doing(behavior.index).target
    if _is_headed_for(frame, behavior, current):
        found.add(current)
    here = frame.read(POSITION, frame.agent)

    def farness(place: int) -> tuple[float, int]:
        offset = point_at(place) - (here if here == here else 0)
        return offset.real * offset.real + offset.imag * offset.imag, place

    return sorted(found, key=farness)


def side_of(frame: Frame) -> int:
    return index_of(frame.read(FACTION, frame.agent))


def is_reserved(reservations: list[Reservation], agent: int, side: int, place: int, radius: float) -> bool:
    """Whether a teammate has a place too near this one. The radius is what the agent would reserve itself."""
    point = point_at(place)
    return any(
        each.side == side and each.holder != agent and abs(each.point - point) < max(each.radius, radius) - SLACK
        for each in reservations
    )


def settle_reservations(state: State) -> list[Reservation]:
    """Notes those that stand. Returns those that clash with an older one, as when two agents chose on one tick."""
    reserving = [(each, each.places.reserve) for each in state.config.behaviors if each.places and each.places.reserve]
    made = []
    for behavior, radius in reserving:
        for holder in state.minds:
            doing = holder.doings.get(behavior.index)
            if doing and doing.running and doing.target >= FIRST_PLACE:
                reservation = Reservation(
                    started=doing.started,
                    holder=holder.index,
                    behavior=behavior.index,
                    place=doing.target,
                    point=point_at(doing.target),
                    radius=radius,
                    side=side_of(Frame(state, holder)),
                )
                made.append(reservation)
    made.sort(key=lambda each: (each.started, each.holder))
    state.reservations = []
    late = []
    for number, each in enumerate(made):
        if is_reserved(made[:number], each.holder, each.side, each.place, each.radius):
            late.append(each)
        else:
            state.reservations.append(each)
    return sorted(late, key=lambda each: each.behavior)
