"""C# programs that were written for the first release compile with no warning, and print what they printed then."""

import json

import pytest

from model.formats.config import build_config
from tests.runtimes.conftest import run
from tests.test_format_1 import FOLDER, frozen


@pytest.mark.parametrize(
    ("program", "projects", "archetypes"),
    [("Guard", ["heist"], ["guard"]), ("EveryCall", ["heist", "last-stand", "every-kind"], None)],
)
def test_a_released_program_works_unchanged(csharp_program, tmp_path, program, projects, archetypes):
    for name in projects:
        (tmp_path / f"{name}.json").write_text(json.dumps(build_config(frozen(name), archetypes)), encoding="utf-8")
    source = FOLDER / "csharp" / f"{program}.cs"
    done = run("mono", csharp_program(source), cwd=tmp_path)
    assert (done.stdout, done.stderr) == (source.with_suffix(".txt").read_text(encoding="utf-8"), "")


def test_every_released_member_keeps_its_exact_signature(csharp_program):
    source = FOLDER / "csharp/Signatures.cs"
    released = source.with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    assert set(released) - set(run("mono", csharp_program(source)).stdout.splitlines()) == set()
