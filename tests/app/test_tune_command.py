"""The tune command, on real files."""

from model.formats.project_file import load, save
from model.schema.paths import put
from tests.app.test_cli import as_json, mindbench
from tests.model.tuning.teaching import diner, wishing

EATS = {"kind": "chooses", "id": "eats", "agent": "me", "behavior": "eat"}


def test_the_best_proposal_is_applied_and_its_costs_are_told(tmp_path):
    file = tmp_path / "diner.mindbench.json"
    save(wishing(diner(scenario={"duration": 1, "expectations": [EATS]}), ("me", "should", "nap")), file)
    result = as_json("tune", file, "--only", "behaviors.nap", "--workers", 1, "-o", file)
    assert [(each["path"], each["old"], each["new"]) for each in result["changes"]] == [
        ("behaviors.nap.weight", 0.8, 1.1)
    ]
    assert result["solved"] and result["other_decisions"]["sampled"] > 0
    assert result["breaks"] == [{"scenario": "test", "expectation": "eats"}]
    assert load(file).behaviors[1].weight == 1.1
    assert "holds already" in mindbench("tune", file, "-o", file).stdout


def test_with_no_proposal_it_says_why_and_writes_nothing(tmp_path):
    file = tmp_path / "diner.mindbench.json"
    save(put(wishing(diner(), ("me", "should", "nap")), ("behaviors", 0, "rank"), 1), file)
    result = as_json("tune", file, "-o", tmp_path / "new.json", status=1)
    assert not result["solved"]
    assert [(each["kind"], each["situations"]) for each in result["conflicts"]] == [("rank", ["me_should_nap"])]
    assert list(tmp_path.iterdir()) == [file]
