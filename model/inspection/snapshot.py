"""Taking a snapshot of a simulation."""

from dataclasses import replace

import numpy as np

from model.arrays import NONE
from model.decision.mind import OWN
from model.inspection.activity import keys_of, progress_of
from model.inspection.bars import bars_of
from model.inspection.beliefs import beliefs_of
from model.inspection.decision_finder import DecisionFinder
from model.inspection.emergencies import plan_owners, plan_statuses
from model.inspection.graph import graph_of
from model.inspection.inspector import inspected
from model.inspection.markers import entity_markers, headquarters_markers
from model.inspection.move_trial import try_move
from model.inspection.roster import roster
from model.inspection.run_info import names_in, run_info
from model.inspection.why_not import why_not
from model.knowledge.believed_terrain import believed_ground
from model.knowledge.policy import TILE_KIND
from model.records.beliefs import ComparedBelief
from model.records.decisions import DecisionRecord
from model.records.plans import PlanStatus
from model.records.snapshot import AgentView, Contact, Marker, Snapshot
from model.records.source import ViewRequest
from model.records.timeline import Timeline
from model.simulation.engine import Simulation
from model.simulation.history import History
from model.simulation.outcomes import sides
from model.wording.names import Names, shown_name
from model.world.looks import look_under

EVENTS_SHOWN = 2000
_PLANS_SHOWN = 12
_FALLS_SHOWN = 60
_CONES_FOR_ALL_UP_TO = 8


@np.errstate(all="ignore")
def take_snapshot(history: History, finder: DecisionFinder, request: ViewRequest, is_at_rest: bool = True) -> Snapshot:
    """Of the history's present tick. With no such knower as the watched one, the first agent is watched."""
    simulation = history.now
    world = simulation.state.world
    names = names_in(simulation)
    agents = world.agents.tolist()
    knowers = {world.ids[slot]: slot for slot in agents + history.setup.codebook.factions.tolist()}
    watched = knowers.get(request.watched or "", agents[0] if agents else None)
    second = knowers.get(request.second or "")
    markers = entity_markers(simulation, agents if len(agents) <= _CONES_FOR_ALL_UP_TO else [watched, second])
    agent = watched if watched in agents else None
    selected = next((slot for slot, marker in markers.items() if marker.id == request.selected), watched)
    snapshot = Snapshot(
        run=run_info(history),
        tick=history.tick,
        reached=history.reached,
        names=names,
        markers=[marker for slot, marker in markers.items() if world.exists[slot]],
        headquarters=headquarters_markers(simulation, names),
        knowers=[(knower, names.knower(knower)) for knower in knowers],
        roster=roster(simulation),
        plans=_plans(simulation, watched),
        events=history.events(EVENTS_SHOWN),
        kept_events=history.kept_events(),
        talk=history.talk(EVENTS_SHOWN),
        warnings=list(simulation.state.warned.values()),
        sides=sides(simulation.setup, simulation.state),
        ending=simulation.state.ending,
        timeline=_timeline(history, names, None if agent is None else world.ids[agent]),
        trial_result=try_move(simulation, request.trial) if request.trial else None,
        bars=bars_of(simulation.setup).properties,
        falls=history.timeline_log.falls_before(history.tick, _FALLS_SHOWN),
        graph=graph_of(history, names, markers, request.graph, selected) if request.graph else None,
        inspected=None if selected is None else inspected(simulation, names, selected, markers.get(selected)),
        second_view=None if second is None else _agent_view(simulation, names, markers, second),
        is_at_rest=is_at_rest,
        agent_view=None if watched is None else _agent_view(simulation, names, markers, watched),
    )
    if agent is None:
        return snapshot
    records = [_as_shown(record) for record in finder.latest([agent])[agent]]
    return replace(
        snapshot,
        records=records,
        keys=keys_of(simulation, agent),
        progress=progress_of(simulation, agent),
        answer=why_not(history, agent, records, request.question, is_at_rest) if request.question else None,
    )


def _as_shown(record: DecisionRecord) -> DecisionRecord:
    return replace(record, names={entity: shown_name(entity, name) for entity, name in record.names.items()})


def _timeline(history: History, names: Names, agent: str | None) -> Timeline:
    log = history.timeline_log
    return Timeline(
        spans=log.spans,
        span_count=len(log.spans),
        marks=log.marks,
        mark_count=len(log.marks),
        reached=history.reached,
        names=names,
        score_lines=log.score_lines(agent) if agent else None,
    )


def _plans(simulation: Simulation, watched: int | None) -> list[PlanStatus]:
    faction = NONE if watched is None else simulation.state.world.faction[watched]
    phases = simulation.state.mind.phase[OWN]
    owners = sorted(plan_owners(simulation), key=lambda slot: (slot != watched, slot != faction, phases[slot] == NONE))
    return plan_statuses(simulation, owners[:_PLANS_SHOWN])


def _in_believed_colors(
    simulation: Simulation, markers: dict[int, Marker], beliefs: list[ComparedBelief]
) -> dict[str, Marker]:
    """By id, the markers of those whom a knower takes to be of another faction than they are."""
    mistaken = {
        belief.subject: belief.believed
        for belief in beliefs
        if belief.field == "faction" and belief.status in ("stale", "wrong")
    }
    found = {}
    for slot, marker in markers.items():
        if marker.id in mistaken and (first_look := simulation.state.world.looks[slot]):
            color = look_under(simulation.setup.project, first_look, mistaken[marker.id]).color
            found[marker.id] = replace(marker, look=replace(marker.look, color=color))
    return found


def _agent_view(simulation: Simulation, names: Names, markers: dict[int, Marker], knower: int) -> AgentView:
    world = simulation.state.world
    landscape = simulation.setup.landscape
    omniscient = bool(simulation.setup.omniscient[world.archetype[knower]])
    beliefs = beliefs_of(simulation, knower)
    by_id = {marker.id: marker for marker in markers.values()}
    by_id |= _in_believed_colors(simulation, markers, beliefs)
    placed = [belief for belief in beliefs if belief.field == "position" and belief.believed]
    slots = {marker.id: slot for slot, marker in markers.items()}
    bars = bars_of(simulation.setup).believed_shares(world, slots, beliefs)
    ground = landscape.truth if landscape else None
    confidence = None
    if landscape and not omniscient:
        tiles = simulation.state.beliefs.tiles
        owner = int(simulation.tick.knowledge.memory_owners()[knower])
        rows = tiles.rows_of(owner)
        ground = believed_ground(landscape, tiles, owner)
        confidence = np.ones(ground.kinds.shape)
        confidence.put(tiles.subjects_at(rows), tiles.facts.confidence[TILE_KIND, rows])
    return AgentView(
        id=world.ids[knower],
        name=names.knower(world.ids[knower]),
        omniscient=omniscient,
        own=markers.get(knower),
        beliefs=beliefs,
        contacts=[Contact(belief, by_id[belief.subject], bars.get(belief.subject, ())) for belief in placed],
        ground=ground,
        tile_confidence=confidence,
    )
