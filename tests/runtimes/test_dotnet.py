"""The C# runtime on .NET 8, in a project with the settings that `dotnet new` gives a game."""

import os

import pytest

from benchmarks import dotnet
from model.formats.export import RUNTIME_SOURCES, runtime_files
from tests.runtimes.conftest import run
from tests.runtimes.generated import generated_vectors


@pytest.fixture(scope="module")
def built_checker(tmp_path_factory):
    """Any warning fails the build."""
    if not dotnet.has_sdk():
        give_up = pytest.fail if os.environ.get("MINDBENCH_TEST_EVERYTHING") else pytest.skip
        give_up("There is no dotnet with the .NET 8 SDK.")
    sources = [RUNTIME_SOURCES / "csharp/Conformance.cs", *runtime_files("csharp")]
    return dotnet.build(tmp_path_factory.mktemp("dotnet"), sources)


@pytest.mark.parametrize("seed", range(2))
def test_the_runtime_builds_with_no_warning_and_passes_the_vectors(built_checker, tmp_path, seed):
    (tmp_path / "vectors.jsonl").write_text(generated_vectors(seed), encoding="utf-8")
    done = run("dotnet", built_checker, tmp_path / "vectors.jsonl")
    assert (done.returncode, done.stdout.count("checks passed")) == (0, 2), done.stdout + done.stderr
