"""What a map shows of a fight: hits, marks where entities fell, who killed whom, and who is nearly dead."""

from collections.abc import Mapping

from PySide6.QtGui import QColor

from model.records.hits import Hit
from model.records.snapshot import HIT_SECONDS, Marker, Snapshot
from model.schema.properties import NumberProperty
from model.wording.names import number_text
from widgets.maps.sketch import Sketch, readable
from widgets.theme import tint

_NEWS_SECONDS = 4.0
_FALLS_NAMED = 6
_FALLS_LISTED = 5
_LOW_SHARE = 0.25
_LOW_LISTED = 3
_PIXELS_A_LINE = 70
"""The list of kills gets one line for this much of the map's height."""


def draw_falls(sketch: Sketch, snapshot: Snapshot) -> None:
    """Before the living, who go on top."""
    for place, fall in enumerate(reversed(snapshot.falls)):
        sketch.cross(fall.position, fall.color)
        if place < _FALLS_NAMED:
            is_news = snapshot.run.time_of(snapshot.tick - fall.tick) < _NEWS_SECONDS
            text = f"{fall.name}, killed by {fall.killer}" if fall.killer else f"{fall.name} is gone"
            sketch.caption(text, fall.position, 6, sketch.theme.muted, 1 if is_news else -1)
    lines = min(_FALLS_LISTED, max(1, int(sketch.area.height()) // _PIXELS_A_LINE))
    for fall in snapshot.falls[-lines:]:
        when = (None, snapshot.run.time_text(fall.tick))
        if fall.killer:
            sketch.legend.add_line([when, (fall.killer_color, f"{fall.killer} killed"), (fall.color, fall.name)])
        else:
            sketch.legend.add_line([when, (fall.color, f"{fall.name} is gone")])


def _is_a_need(item: NumberProperty) -> bool:
    """Such as hunger, which starts low and grows. One who has little of it is well off."""
    return item.drift > 0 and item.default < (item.minimum + item.maximum) / 2


def list_lowest(sketch: Sketch, snapshot: Snapshot, present: Mapping[str, Marker]) -> None:
    """The agents whose first bar is nearly empty. In a huddle, it is hard to tell whose bar is whose."""
    if snapshot.bars and _is_a_need(snapshot.bars[0]):
        return
    low = []
    for marker in present.values():
        share = marker.bars[0] if marker.bars else None
        if marker.heading is not None and share is not None and share <= _LOW_SHARE:
            low.append((share, marker.name, marker.look.color))
    for share, name, color in sorted(low)[:_LOW_LISTED]:
        sketch.legend.add_line([(color, f"{name}:"), (None, f"{snapshot.bars[0].label()} {share:.0%}")])


def _age(snapshot: Snapshot, hit: Hit) -> float:
    """From 0, on the first tick that shows it, to 1."""
    return min(1.0, max(0.0, snapshot.run.time_of(snapshot.tick - hit.tick - 1) / HIT_SECONDS))


def _places(snapshot: Snapshot, present: Mapping[str, Marker]) -> dict[str, complex]:
    places = {fall.id: fall.position for fall in snapshot.falls}
    return places | {hit.subject: present[hit.subject].position for hit in snapshot.hits if hit.subject in present}


def draw_hit_lines(sketch: Sketch, snapshot: Snapshot, present: Mapping[str, Marker]) -> None:
    places = _places(snapshot, present)
    fallen = {fall.id: (fall.position, fall.color) for fall in snapshot.falls}
    for hit in snapshot.hits:
        doer = present.get(hit.doer or "")
        origin = (doer.position, doer.look.color) if doer else fallen.get(hit.doer or "")
        if origin and hit.subject in places and origin[0] != places[hit.subject]:
            start, color = origin
            end = places[hit.subject]
            # A little to one side, so that two who shoot at each other do not hide each other's line.
            aside = 2.5j * (end - start) / abs(end - start) / sketch.scale
            ink = tint(readable(color, sketch.theme.floor), 1 - _age(snapshot, hit))
            sketch.line([start + aside, end + aside], ink, 1 if hit.is_miss else 3, dashed=hit.is_miss)


def hit_text(snapshot: Snapshot, name: str, gain: float) -> str:
    """The first bar's property goes without saying."""
    amount = ("−" if gain < 0 else "+") + number_text(abs(gain), 1)
    return amount if name == snapshot.main_property else f"{amount} {snapshot.names.field(name)}"


def draw_hit_numbers(
    sketch: Sketch, snapshot: Snapshot, present: Mapping[str, Marker], only: str | None = None
) -> None:
    """One number over each entity: the sum of the latest tick's hits on one of its properties, or 'miss'."""
    places = _places(snapshot, present)
    latest: dict[str, list[Hit]] = {}
    for hit in snapshot.hits:
        if hit.subject in places and only in (None, hit.subject):
            latest.setdefault(hit.subject, []).append(hit)
    for subject, hits in latest.items():
        height = sketch.radius_of(present[subject].look) + 12 if subject in present else 8
        if all(hit.is_miss for hit in hits if hit.tick == hits[0].tick):
            muted = QColor(sketch.theme.muted)
            sketch.rising_text("miss", places[subject], height + 10 * _age(snapshot, hits[0]), muted)
            continue
        landed = [hit for hit in hits if not hit.is_miss]
        first = next((hit for hit in landed if hit.property == snapshot.main_property), landed[0])
        gain = sum(hit.gain for hit in hits if (hit.tick, hit.property) == (first.tick, first.property))
        if gain:
            text = hit_text(snapshot, first.property, gain)
            color = QColor(sketch.theme.text if gain < 0 else sketch.theme.good)
            sketch.rising_text(text, places[subject], height + 10 * _age(snapshot, first), color)
