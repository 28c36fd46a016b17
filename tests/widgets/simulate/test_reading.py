"""Nothing in Simulate is cut off or covered, and every event can be found."""

from itertools import combinations

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter

from model.inspection.run_info import names_in
from model.records.event_search import MOST_FOUND, EventSearch, KeptEvents
from model.world.events import Event
from model.world.looks import Look
from tests.building import Play, agent, at, behavior, do, number, project, set_to, tandem
from tests.widgets.designer import cells
from widgets.maps.sketch import Sketch


def show(d, made, size=(960, 540)):
    d.window.resize(*size)
    d.document.replace(made, None, None)
    d.run()


def test_long_lines_wrap_and_the_filter_keeps_its_room_in_a_small_window(designer):
    d = designer
    show(d, project([behavior("talk", 1, steps=[do("say", text="All is well. " * 20)])]))
    d.seek(2)
    d.simulate.bring_up("Why not")
    for title, panel in (("Chat", d.simulate.chat), ("Events", d.simulate.events)):
        d.simulate.bring_up(title)
        d.settle()
        panel.table.grab()
        assert panel.table.rowHeight(0) >= 3 * panel.fontMetrics().height()
        assert panel.table.horizontalHeader().length() == panel.table.viewport().width()
    tabs = d.simulate.docks["Events"].tabs
    assert d.simulate.events.search.width() > 120 and tabs.width() >= tabs.sizeHint().width()


@pytest.mark.parametrize("count", [2, 6])
def test_the_inspector_is_as_tall_as_its_rows(designer, count):
    d = designer
    show(d, project([behavior("rest", 1)], properties=[number(f"n{place}") for place in range(count)]))
    panel = d.simulate.inspector
    d.qtbot.waitUntil(lambda: 0 <= panel.height() - panel.cells[-1].geometry().bottom() < 8)


def test_the_filters_find_an_event_from_before_the_latest_thousands(designer):
    d = designer
    made = project(
        [tandem("hum", 1)],
        [agent("me"), agent("crowd", count=100)],
        properties=[number("mood")],
        scenario={"events": [at(0.1, "me", set_to("mood", "1", who="self"))]},
    )
    show(d, made, (1366, 740))
    assert "changed" not in {event.kind for event in d.seek(30).events}
    events = d.simulate.events
    d.panel("Events")
    d.type(events.search, "mood")
    d.pick(events.kind, "Changed a property")
    d.qtbot.waitUntil(lambda: [line[0] for line in cells(events.table.model())] == ["0.1 s"])
    d.seek(0)
    assert cells(events.table.model()) == []


def test_a_search_follows_the_run_both_ways_and_lists_the_latest_that_pass():
    log = [Event(tick, "odd" if tick % 2 else "even", None, {}) for tick in range(9000)]
    search = EventSearch(lambda event: event.kind == "odd")
    for count in (10, 1500, 3000, 4500, 4400, 3000, 8999, 20, 0):
        search.follow(KeptEvents(log, count), log[max(0, count - 5) : count + 1])
        while not search.is_done:
            search.go_on(0)
        logged = log[1:count:2][-MOST_FOUND:]
        assert search.found == [*logged, *log[count : count + count % 2]][::-1]


def test_events_read_plainly_and_programs_get_the_released_names():
    spawn = do("spawn", type="crate")
    play = Play(project([behavior("build", 1, steps=[do("wait", effects=[spawn])])], types=[{"id": "crate"}]))
    event = play.until("spawned")
    names = names_in(play.history.now)
    assert [names.event(each) for each in play.history.events()[:2]] == ["chose build", "spawned crate #1"]
    assert (event["name"], names.subject(event["subject"])) == ("crate +1", "crate #1")
    assert "crate +1" in {belief["subject_name"] for belief in play.to(play.history.tick + 3).of()["beliefs"]}
    assert names.subject("crate#0123456789") == "crate"
    tally = {"gained": 48, "refreshed": 2, "kept": 0, "discarded": 0}
    briefing = Event(0, "briefed", "me", {"sender": "me", **tally, "tiles": {**tally, "gained": 1, "refreshed": 0}})
    assert names.event(briefing) == "was briefed by me: 48 facts gained, 2 refreshed; 1 tile gained"


def test_in_a_huddle_on_a_narrow_map_nothing_covers_anything_or_leaves_the_map(qapp):
    image = QImage(200, 300, QImage.Format.Format_RGB32)
    look = Look("#ff0000", "circle", 0.5)
    with QPainter(image) as painter:
        sketch = Sketch(painter, QPointF(100, 180), 10, image.rect())
        sketch.legend.add_line([(None, "12.0 s"), ("red", "Legionary 20 killed"), ("blue", "Standard bearer 1")])
        sketch.legend.bar_names = ["Health", "Ammunition", "Morale of the troops"]
        for place in range(3):
            sketch.bars(place / 5, look, [0.5, 1])
        sketch.badge(0j, look, "Sh")
        for place in range(3):
            sketch.caption("The crate is full, and would burst at the seams.", place / 5, 7, None, 4, "red")
            sketch.caption("Porter", place / 5, 7, importance=2)
        sketch.finish()
    boxes = [*sketch.captions.gauges, *sketch.captions.texts]
    assert len(sketch.captions.gauges) == 4 and len(sketch.captions.texts) >= 8
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
    assert all(sketch.area.contains(box) for box in boxes)
