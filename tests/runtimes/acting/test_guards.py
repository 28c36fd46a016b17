"""The example guards, as a programmer would first run them."""

import shutil
import sys

from model.formats.export import RUNTIME_SOURCES
from tests.app.test_cli import mindbench
from tests.runtimes.conftest import run

PYTHON = RUNTIME_SOURCES / "python/acting_guard.py"
CSHARP = RUNTIME_SOURCES / "csharp/ActingGuard.cs"


def test_a_guard_takes_under_forty_lines():
    assert [len(file.read_text(encoding="utf-8").splitlines()) < 40 for file in (PYTHON, CSHARP)] == [True, True]


def test_the_guards_of_both_languages_do_the_same_from_an_export(compile_csharp, tmp_path):
    for language, file in (("python", PYTHON), ("csharp", CSHARP)):
        options = ("--archetype", "guard", "-o", tmp_path / "heist.json", "--runtime", language)
        assert mindbench("export", "example:heist", *options).returncode == 0
        shutil.copy(file, tmp_path)
    python = run(sys.executable, "-E", "-S", PYTHON.name, cwd=tmp_path)
    csharp = run("mono", compile_csharp(tmp_path / "guard.exe", *tmp_path.rglob("*.cs")), cwd=tmp_path)
    started = [line.split()[-1] for line in python.stdout.splitlines() if " starts " in line]
    assert started == ["patrol", "chase", "check_last_sighting", "search", "patrol"], python.stderr
    assert "guard says" in python.stdout
    assert csharp.stdout == python.stdout, csharp.stderr
