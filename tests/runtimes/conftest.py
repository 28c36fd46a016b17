import os
import shutil
import subprocess

import pytest

from model.formats.export import RUNTIME_SOURCES, runtime_files


def run(*command, cwd=None):
    return subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, encoding="utf-8", timeout=600)


@pytest.fixture(scope="session")
def compile_csharp():
    if not (shutil.which("mcs") and shutil.which("mono")):
        give_up = pytest.fail if os.environ.get("MINDBENCH_TEST_EVERYTHING") else pytest.skip
        give_up("There is no C# compiler. Install mono-mcs.")

    def build(program, *sources):
        done = run("mcs", "-langversion:7", "-warnaserror", f"-out:{program}", *sources)
        assert done.returncode == 0, done.stdout + done.stderr
        return program

    return build


@pytest.fixture(scope="session")
def checker(compile_csharp, tmp_path_factory):
    sources = [RUNTIME_SOURCES / "csharp/Conformance.cs", *runtime_files("csharp")]
    return compile_csharp(tmp_path_factory.mktemp("csharp") / "check.exe", *sources)


@pytest.fixture(params=["python", "csharp"])
def play(request, tmp_path, capsys):
    """Plays vectors in one language, perhaps on the text of another config. Gives the exit status and the output."""
    from mindbench_runtime.conformance import main

    program = request.getfixturevalue("checker") if request.param == "csharp" else None

    def played(vectors, config=None):
        files = {tmp_path / "vectors.jsonl": vectors, **({} if config is None else {tmp_path / "c.json": config})}
        for file, text in files.items():
            file.write_text(text, encoding="utf-8")
        if program:
            done = run("mono", program, *files)
            return done.returncode, done.stdout + done.stderr
        return main([*map(str, files)]), "".join(capsys.readouterr())

    return played
