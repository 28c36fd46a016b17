from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def toggle(d, dialog, place):
    dialog.archetypes.setCurrentRow(place)
    QTest.keyClick(dialog.archetypes, Qt.Key.Key_Space)
    d.settle()


def test_the_dialog_previews_what_it_writes_and_remembers_the_choices(designer, tmp_path):
    d = designer
    d.open("heist")
    d.press("Ctrl+E")
    dialog = d.dialog()
    assert "line_of_sight" in dialog.summary.text()
    toggle(d, dialog, 1)
    d.pick(dialog.runtime, "C#")
    d.pick(dialog.names, "C#")
    d.type(dialog.file, str(tmp_path / "guards.json"), enter=False)
    previewed = dialog.preview.toPlainText()
    assert ('"chase"' in previewed, '"steal"' in previewed) == (True, False)
    d.click(dialog.confirm)
    assert (tmp_path / "guards.json").read_text(encoding="utf-8") == previewed
    assert (tmp_path / "MindbenchRuntime/Runtime.cs").exists()
    assert 'Chase = "chase"' in (tmp_path / "GuardsNames.cs").read_text(encoding="utf-8")

    d.press("Ctrl+E")
    dialog = d.dialog()
    assert (dialog.file.text(), dialog.runtime.current) == (str(tmp_path / "guards.json"), "csharp")
    assert (dialog.preview.toPlainText(), "replaced" in dialog.note.text()) == (previewed, True)
    assert "GuardsNames.cs" in dialog.note.text()
    toggle(d, dialog, 0)
    assert not dialog.confirm.isEnabled()
    dialog.reject()


def test_the_dialog_writes_a_unity_package(designer, tmp_path):
    d = designer
    d.open("heist")
    d.press("Ctrl+E")
    dialog = d.dialog()
    d.pick(dialog.runtime, "Unity package")
    d.type(dialog.file, str(tmp_path / "guards.json"), enter=False)
    assert "com.mindbench.runtime" in dialog.note.text()
    d.click(dialog.confirm)
    assert (tmp_path / "com.mindbench.runtime/package.json").exists()


def test_the_dialog_stays_open_and_says_why_it_could_not_write(designer, tmp_path):
    d = designer
    d.open("heist")
    d.press("Ctrl+E")
    dialog = d.dialog()
    (tmp_path / "a file").touch()
    d.type(dialog.file, str(tmp_path / "a file/c.json"), enter=False)
    d.click(dialog.confirm)
    assert (dialog.isVisible(), "cannot be written" in dialog.note.text()) == (True, True)
    dialog.reject()


def test_a_bare_file_name_is_written_beside_the_project(designer, tmp_path, monkeypatch):
    d = designer
    for name in ("game", "elsewhere"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    d.open("first-steps")
    d.document.save(tmp_path / "game/mine.mindbench.json")
    d.press("Ctrl+E")
    dialog = d.dialog()
    d.type(dialog.file, "bare.json", enter=False)
    d.click(dialog.confirm)
    assert list(tmp_path.glob("*/bare.json")) == [tmp_path / "game/bare.json"]
