import functools
import itertools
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
def csharp_library(compile_csharp, tmp_path_factory):
    """The runtime, compiled once. A program finds it by lying in the same folder. Only the checker sees inside it."""
    folder = tmp_path_factory.mktemp("csharp")
    friend = folder / "Friend.cs"
    friend.write_text('[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("check")]', encoding="utf-8")
    return compile_csharp(folder / "Mindbench.dll", "-target:library", friend, *runtime_files("csharp"))


@pytest.fixture(scope="session")
def csharp_program(compile_csharp, csharp_library):
    """Compiles sources, each a path or C# text, against the runtime. Gives a program for `run("mono", program)`."""
    numbers = itertools.count()

    def as_file(source):
        if not isinstance(source, str):
            return source
        file = csharp_library.with_name(f"Source{next(numbers)}.cs")
        file.write_text(source, encoding="utf-8")
        return file

    @functools.cache
    def build(*sources):
        program = csharp_library.with_name(f"program{next(numbers)}.exe")
        return compile_csharp(program, f"-r:{csharp_library}", *map(as_file, sources))

    return build


@pytest.fixture(scope="session")
def checker(compile_csharp, csharp_library):
    source = RUNTIME_SOURCES / "csharp/Conformance.cs"
    return compile_csharp(csharp_library.with_name("check.exe"), f"-r:{csharp_library}", source)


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
