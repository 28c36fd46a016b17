from PySide6.QtWidgets import QLineEdit

from tests.app.test_plugins import files
from tests.widgets.designer import cells


def open_tester(d):
    d.panel("Move tester")
    return d.simulate.tester


def test_a_constraint_from_a_template_is_put_on_a_type_and_tried_in_the_tester(designer):
    d = designer
    d.open("first-steps", "types", 0)
    d.open_section("Holding and moving")
    d.pick(d.field("domain").box, "Inventory")
    d.pick(d.field("mover_constraint").box, "New constraint…")
    d.choose(d.field("conditions").adder, "Not above a weight")
    d.type(next(line for line in d.field("condition").findChildren(QLineEdit) if line.isVisible()), "0.5")
    d.type(d.field("message").box, "<i>Oof</i>")
    assert (d.project.types[0].mover_constraint, d.project.properties[-1].id) == ("new_constraint", "mass")
    d.run()
    tester = open_tester(d)
    d.pick(tester.thing, "Runner")
    d.shown()
    assert tester.verdict.text() == "Chaser → the open world → Chaser → Runner. Refused by mover: <i>Oof</i>"
    rows = cells(tester.tree.model())
    assert rows[0][:2] == ["mover", "failed"] and "[1] <= 0.5" in rows[0][2]
    assert [row[0] for row in rows if row[0]] == [
        "mover",
        "reach to the thing",
        "move",
        "contain",
        "reach to the destination",
        "destination",
        "structure",
    ]
    d.pick(tester.way, "Forced")
    d.shown()
    assert tester.verdict.text().endswith("Allowed.")
    d.type(tester.amount, "2")
    d.shown()
    assert "Refused by structure" in tester.verdict.text()


def test_the_tree_follows_containment_and_a_refusal_shows_on_the_agent(designer):
    d = designer
    tree = designer.simulate.contents.tree
    d.open("warehouse")
    d.run()

    def inside(name):
        holder = next(
            item
            for place in range(tree.topLevelItemCount())
            if (item := tree.topLevelItem(place)).text(0).startswith(name)
        )
        return [holder.child(place).text(0) for place in range(holder.childCount())]

    assert tree.isVisible() and (inside("Chest (closed)"), inside("Small sack")) == (["Gem"], [])
    refused = next(event for event in d.seek(340).events if event.kind == "refused" and event.entity == "weak_porter")
    assert (inside("Chest"), inside("Small sack")) == ([], ["Boulder"])
    d.watch("Weak porter")
    assert "weak_porter" in d.seek(refused.tick + 1).refusals
    assert d.simulate.activity.refusal.text().endswith(refused.details["message"])


def test_a_missing_host_function_is_named_until_a_plugin_is_chosen_and_opening_forgets_it(designer, tmp_path):
    d = designer
    file, _flag, plugin = files(tmp_path, "def luck(e, p): return 0.5\ndef may_go(e): return True")
    d.window.files.open_source(str(file))
    d.run()
    assert "'luck' is not defined" in d.simulate.maps.warning.text()
    with d.answering(plugin):
        d.window.commands["plugin"].trigger()
    assert (d.shown().update_decision.winner.score, d.simulate.maps.warning.isVisible()) == (0.5, False)
    d.window.files.open_source(str(file))
    assert d.run().warnings


def test_the_tester_shows_a_zone_turning_back_an_agent_that_puts_itself_down_in_it(designer):
    d = designer
    d.open("warehouse")
    d.document.set(("scenarios", 0, "entities", 0, "position"), (3.2, 9.6))
    d.run()
    tester = open_tester(d)
    for box, text in ((tester.mover, "Weak porter"), (tester.thing, "Weak porter")):
        d.pick(box, text)
    d.pick(tester.destination, "The ground at…")
    d.type(tester.x_box, "3.2")
    d.type(tester.y_box, "10")
    d.shown()
    assert tester.verdict.text().endswith("Refused by zone: Staff only.")
    check, status, text = cells(tester.tree.model())[0]
    assert (check, status) == ("zone", "failed") and text.startswith("Office: “Staff only.”") and "[no]" in text
    d.type(tester.y_box, "9")
    d.shown()
    assert "Staff only" not in tester.verdict.text() + str(cells(tester.tree.model()))


def test_the_tester_shows_that_the_spawn_limit_leaves_no_room_to_split_a_stack(designer):
    d = designer
    d.open("warehouse")
    d.document.set(("entity_limit",), sum(entity.count for entity in d.project.scenarios[0].entities))
    d.run()
    tester = open_tester(d)
    for box, text in ((tester.thing, "Coins ×10"), (tester.destination, "Small sack"), (tester.way, "Forced")):
        d.pick(box, text)
    d.shown()
    assert tester.verdict.text().endswith("Allowed.")
    d.type(tester.amount, "3")
    d.shown()
    assert tester.verdict.text().endswith("Refused by structure: The spawn limit leaves no room for another stack.")
