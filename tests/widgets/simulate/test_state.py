"""Seeing a fight in the window: the inspector, bars, graphs, hits and icons."""

from itertools import combinations
from pathlib import Path

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtTest import QTest

from model.formats.project_file import save
from model.world.looks import Look
from tests.model.inspection.test_state import duel
from tests.widgets.designer import cells
from widgets.maps.legend import Legend
from widgets.maps.sketch import Sketch

FIREFIGHT = Path(__file__).parents[2] / "data" / "faults" / "firefight.mindbench.json"


def firefight(d):
    d.window.files.open_source(str(FIREFIGHT))
    return d.run()


def test_a_click_on_a_thing_inspects_it_and_the_agent_stays_watched(designer):
    d = designer
    markers = {marker.id: marker for marker in firefight(d).markers}
    panel = d.simulate.inspector
    truth = d.simulate.maps.left
    assert panel.heading.text() == "Rifleman 1 · Rifleman · Red"
    assert [(cell.value.name, cell.value.text, cell.value.share) for cell in panel.cells] == [
        ("Health", "100", 1),
        ("Ammo", "6", 1),
    ]
    d.click(truth, truth.to_screen(markers["medkit_1"].position))
    assert d.shown().watched == "rifleman_1" and panel.heading.text() == "Medkit 1 · Medkit"
    d.click(truth, truth.to_screen(markers["rifleman_4"].position))
    assert d.shown().watched == "rifleman_4" and panel.heading.text() == "Rifleman 4 · Rifleman · Blue"


def open_duel(d, folder):
    save(duel(), folder / "duel.mindbench.json")
    d.window.files.open_source(str(folder / "duel.mindbench.json"))


def pixels_of(color, canvas, at, reach=30):
    middle = canvas.to_screen(at).toPoint()
    image = canvas.grab(QRect(middle.x() - reach, middle.y() - reach, 2 * reach, 2 * reach)).toImage()
    return sum(image.pixelColor(x, y) == QColor(color) for x in range(image.width()) for y in range(image.height()))


def test_who_is_nearly_dead_is_named_until_it_falls(designer, tmp_path, monkeypatch):
    d = designer
    open_duel(d, tmp_path)
    d.run()
    lines = []
    monkeypatch.setattr(Legend, "add_line", lambda _legend, line: lines.append(" ".join(words for _, words in line)))

    def listed(tick):
        d.seek(tick)
        lines.clear()
        d.simulate.maps.left.grab()
        return lines

    assert listed(3) == []
    assert listed(4) == ["blue: health 20%"]
    assert [line.partition(" s ")[2] for line in listed(8)] == ["red killed blue"]


def test_the_map_the_graph_and_the_events_tell_of_a_fight(designer, tmp_path, monkeypatch):
    d = designer
    open_duel(d, tmp_path)
    d.run()
    drawn = []
    for name in ("caption", "rising_text"):
        monkeypatch.setattr(Sketch, name, lambda _sketch, text, *_rest, **_options: drawn.append(text))
    monkeypatch.setattr(Sketch, "bars", lambda _sketch, at, _look, shares, *_rest: drawn.append((at, shares[0])))

    def on(canvas):
        drawn.clear()
        canvas.grab()
        return set(drawn)

    d.seek(3)
    assert {"−40", (3, 0.6)} <= on(d.simulate.maps.left)
    assert {"−40", (3, 0.6), (3, 0.9)} & on(d.simulate.maps.right) == {(3, 0.9)}
    d.seek(8)
    assert {"−20", "blue, killed by red"} <= on(d.simulate.maps.left)

    d.simulate.bring_up("Timeline")
    graph = d.simulate.timeline.graph
    d.choose(graph.chooser, "ammo")
    d.shown()
    assert graph.isVisible() and [(line.name, line.values[-1]) for line in graph.graph.lines] == [("red", 1)]
    d.choose(graph.chooser, "For", "All agents")
    assert [line.name for line in d.shown().graph.lines] == ["red", "blue"]
    d.choose(graph.chooser, "For", "blue")
    assert [line.name for line in d.shown().graph.lines] == ["blue"]
    d.choose(graph.chooser, "No graph")
    d.shown()
    assert not graph.isVisible()

    d.simulate.bring_up("Events")
    events = d.simulate.events
    d.pick(events.kind, "Changed a property")
    assert len(cells(events.table.model())) == 6
    d.pick(events.agent, "blue")
    assert len(cells(events.table.model())) == 3
    d.type(events.search, "health 0.6")
    assert [line[0] for line in cells(events.table.model())] == ["0.6 s"]


def test_a_type_takes_an_icon_or_a_picture_and_a_bad_picture_is_only_a_problem(designer, tmp_path):
    d = designer
    open_duel(d, tmp_path)
    picture = QImage(8, 8, QImage.Format.Format_RGB32)
    picture.fill(QColor("#ff00ff"))
    picture.save(str(tmp_path / "face.png"))
    (tmp_path / "broken.png").write_text("not a picture")
    d.document.select(("types", 0))
    d.settle()
    d.click(d.field("icon").box)
    search = d.dialog().picker.search
    QTest.keyClicks(search, "soldier")
    QTest.keyClick(search, Qt.Key.Key_Return)
    assert d.project.types[0].icon == "pistol"

    def problems(name):
        d.type(d.field("picture").box, name)
        d.document.check()
        return [each.message for each in d.document.problems if each.path[-1:] == ("picture",)]

    assert "was not found" in problems("lost.png")[0]
    assert "cannot be read" in problems("broken.png")[0]
    assert problems("face.png") == []
    d.run()
    assert pixels_of("#ff00ff", d.simulate.maps.left, 3, 8) > 20
    d.document.undo()
    assert d.shown().markers[1].look.picture == "broken.png"
    assert pixels_of("#ff00ff", d.simulate.maps.left, 3, 8) == 0


def test_a_bar_is_as_long_as_its_share_and_a_sliver_still_shows(qapp):
    def length(share):
        image = QImage(100, 100, QImage.Format.Format_RGB32)
        image.fill(0)
        with QPainter(image) as painter:
            Sketch(painter, QPointF(50, 50), 10, image.rect()).bars(0j, Look("#ff0000", "circle", 1), [share])
        return sum(image.pixelColor(x, 33).red() - image.pixelColor(x, 33).green() > 100 for x in range(100))

    assert [length(share) for share in (1, 0.5, 0.001, 0, None)] == [26, 13, 1, 0, 0]


def test_labels_never_overlap_however_important(qapp):
    image = QImage(300, 200, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        sketch = Sketch(painter, QPointF(150, 100), 10, image.rect())
        for place in range(30):
            sketch.caption(f"Rifleman {place}", place / 30, 5, importance=place % 5)
        sketch.finish()
    assert len(sketch.captions.texts) > 2
    assert not any(one.intersects(other) for one, other in combinations(sketch.captions.texts, 2))
