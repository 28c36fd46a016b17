"""The programs in the runtimes' manual run as it says, and its list of calls is whole."""

import json
import re
import socket
import sys

import pytest
from mindbench_runtime import Runtime

from model.formats.export import export, runtime_files
from projects import open_project
from tests.building import ROOT
from tests.runtimes.conftest import run

CHANGES = {
    "python": {"loop": "lag = 0.0\n", "end": 'print("Caught!")', "close": "runtime.close()", "connect": ".connect("},
    "csharp": {
        "loop": "double lag = 0;",
        "end": 'Console.WriteLine("Caught!");',
        "close": "runtime.Close();",
        "connect": ".Connect(",
    },
}
"""Where a reader puts each of the later blocks."""


def page(name):
    return (ROOT / f"docs/{name}.md").read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("language", ["python", "csharp"])
def test_the_guard_prints_what_the_page_says_and_its_additions_work(request, tmp_path, monkeypatch, language):
    monkeypatch.setenv("LC_ALL", "C")
    export(open_project("example:heist")[0], tmp_path / "heist.json", ["guard"], language, language)

    def play(source):
        if language == "python":
            (tmp_path / "game.py").write_text(source, encoding="utf-8")
            done = run(sys.executable, "-E", "-S", "game.py", cwd=tmp_path)
        else:
            program = request.getfixturevalue("csharp_program")(source, tmp_path / "HeistNames.cs")
            done = run("mono", program, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done.stdout

    program, saving, linking = blocks(language, language)
    (output,) = blocks(language, "text")
    assert play(program) == output

    at = CHANGES[language]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        linking = linking.replace(at["connect"], f'{at["connect"]}"127.0.0.1", {listener.getsockname()[1]}, ')
        program = program.replace(at["loop"], saving + linking + at["loop"])
        assert output in play(program.replace(at["end"], f"{at['end']}\n{at['close']}"))
    assert json.loads((tmp_path / "run.jsonl").read_bytes().splitlines()[-1]) == {"kind": "end"}


def test_every_call_is_listed():
    listed = set(re.findall(r"[`.](\w+)", page("runtime-calls")))
    assert [name for name in dir(Runtime) if not name.startswith("_") and name not in listed] == []

    source = "".join(each.read_text(encoding="utf-8") for each in runtime_files("csharp") if "Runtime" in each.stem)
    calls = set(re.findall(r"^        public (?:static )?\S+ (\w+)(?:\(| =>| \{)", source, re.MULTILINE))
    assert {"Think", "LinkStatus", "Restore", "Debug"} <= calls
    assert calls - listed - {name.title().replace("_", "") for name in listed} == set()
