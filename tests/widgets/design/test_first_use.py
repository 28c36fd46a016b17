"""What a newcomer meets on the pages of a kit."""

from types import SimpleNamespace

import pytest

from model.checking.gates import gate_of
from model.checking.preview import competitors, preview_inputs, score_for, starting_values
from model.schema.paths import put
from model.schema.project import find
from model.schema.reuse.values import make_constant
from projects.library import project_from_kit
from widgets.forms.cards import Card
from widgets.forms.fold import Fold
from widgets.simulate.fight_drawing import list_lowest


def place_of(project, behavior_id):
    return ("behaviors", project.behaviors.index(find(project.behaviors, behavior_id)))


def test_the_preview_starts_where_the_open_behavior_scores():
    project = project_from_kit("shooter")
    behaviors = competitors(project, project.archetypes[0])
    inputs = preview_inputs(project, behaviors)
    assert any(score_for(project, each, starting_values(inputs, None)) == 0 for each in behaviors)
    assert all(score_for(project, each, starting_values(inputs, each)) > 0 for each in behaviors)


def test_a_shots_range_is_a_number_on_its_page(designer):
    d = designer
    project = project_from_kit("shooter")
    shoot = place_of(project, "shoot")
    d.document.replace(project, None, (*shoot, "considerations", 2))
    d.settle()
    d.type(d.field("threshold").box, "6")
    in_range = find(d.project.behaviors, "shoot").considerations[2]
    assert gate_of(d.project, in_range).text == "In range (below 6 m)"


def test_the_inspector_keeps_up_while_the_run_plays_and_a_hidden_panel_rests(designer, qtbot):
    d = designer
    d.document.replace(project_from_kit("needs"), None, ())
    d.run()
    assert not d.simulate.knowledge.is_on_show
    hunger = d.simulate.inspector.cells[0]
    at_the_start = hunger.value.text
    d.simulate.player.set_playing(True)
    qtbot.waitUntil(lambda: hunger.value.text != at_the_start, timeout=8000)
    assert d.simulate.player.is_playing


@pytest.mark.parametrize(("kit", "low", "lines"), [("shooter", {"health": 5.0}, 1), ("needs", {"hunger": 5.0}, 0)])
def test_the_map_warns_of_little_health_but_not_of_little_hunger(designer, kit, low, lines):
    d = designer
    project = project_from_kit(kit)
    agent = next(place for place, each in enumerate(project.scenarios[0].entities) if each.archetype)
    d.document.replace(put(project, ("scenarios", 0, "entities", agent, "values"), low), None, ())
    snapshot = d.run()
    listed = []
    sketch = SimpleNamespace(legend=SimpleNamespace(add_line=listed.append))
    list_lowest(sketch, snapshot, {marker.id: marker for marker in snapshot.markers})
    assert len(listed) == lines


def test_a_constants_name_is_shown_whole_beside_a_curve(designer):
    d = designer
    project = project_from_kit("shooter")
    close = (*place_of(project, "shoot"), "considerations", 4)
    d.document.replace(make_constant(project, (*close, "high"), "Longest rifle range"), None, close)
    d.window.showNormal()
    d.window.resize(1366, 768)
    d.settle()
    link = d.field("high").mark.link
    assert link.width() >= link.sizeHint().width()


def test_a_long_summary_wraps(designer):
    d = designer
    project = project_from_kit("shooter")
    cover = place_of(project, "take_cover")
    project = put(project, (*cover, "locks", 0, "name"), "An enemy is somewhere in view, " * 9)
    d.document.replace(project, None, cover)
    d.settle()
    summary = next(card.summary for card in d.page.findChildren(Card) if card.path[-2] == "locks")
    assert summary.height() >= summary.heightForWidth(summary.width()) >= 2 * summary.fontMetrics().height()


def test_a_variant_can_be_placed_on_every_side_that_its_parent_is_on(designer):
    d = designer
    d.document.replace(project_from_kit("shooter"), None, ("archetypes", 0))
    d.new("Archetype", "Coward")
    d.document.set(("archetypes", len(d.project.archetypes) - 1, "parent"), "soldier")
    d.document.select(("scenarios", 0))
    for side, x in (("Red", 4), ("Blue", 20)):
        d.click_item(d.page.palette_list, f"{side} Coward")
        d.click_map(d.page.map, x, 8)
    assert [(each.archetype, each.faction) for each in d.project.scenarios[0].entities[-2:]] == [
        ("coward", "red"),
        ("coward", "blue"),
    ]
    folds = {fold.toggle.text(): fold.is_open for fold in d.page.findChildren(Fold) if fold.isVisible()}
    assert folds["Holding and moving"] is False
