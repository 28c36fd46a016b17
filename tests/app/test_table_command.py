"""The table command, on real files."""

from model.formats.project_file import load, save
from tests.app.test_cli import as_json, mindbench
from tests.model.table.sample import squad


def test_a_table_is_written_edited_and_applied(tmp_path):
    project = tmp_path / "squad.mindbench.json"
    table = tmp_path / "new" / "numbers.csv"
    save(squad(), project)
    saved = project.read_bytes()
    assert as_json("table", project, "-o", table, "--semicolons") == {"output": str(table)}
    written = table.read_text("utf-8-sig")

    table.write_text(written.replace('"Shoot";"Weight";1,5', '"Shoot";"Weight";01. Mai') + "nowhere;;;;1", "utf-8")
    done = mindbench("table", project, "--apply", table, "-o", project)
    assert done.returncode == 2 and "2 faults" in done.stderr and project.read_bytes() == saved

    table.write_text(written.replace('"Shoot";"Weight";1,5', '"Shoot";"Weight";2,5'), "utf-8")
    other = tmp_path / "other.mindbench.json"
    other.write_text("Someone's work", "utf-8")
    result = as_json("table", project, "--apply", table, "-o", other)
    assert result["changes"] == [{"path": "behaviors.shoot.weight", "old": 1.5, "new": 2.5}]
    assert load(other).behaviors[0].weight == 2.5
    assert (tmp_path / result["backup"]).read_text("utf-8") == "Someone's work"

    assert as_json("table", project, "--apply", table, "-o", project)["backup"] is None
    assert load(project) == load(other)
    assert "being read" in mindbench("table", project, "-o", project).stderr
