"""Builds a C# program with the .NET 8 SDK, and with no network."""

import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path
from xml.sax.saxutils import quoteattr

_PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net8.0</TargetFramework>
    <ImplicitUsings>enable</ImplicitUsings>
    {settings}
    <UseAppHost>false</UseAppHost>
    <InvariantGlobalization>true</InvariantGlobalization>
  </PropertyGroup>
  <ItemGroup>{sources}</ItemGroup>
</Project>
"""
_STRICT = "<Nullable>enable</Nullable><TreatWarningsAsErrors>true</TreatWarningsAsErrors>"
_RELEASED = "<DefineConstants>RELEASED</DefineConstants>"
_NO_PACKAGE_SOURCES = "<configuration><packageSources><clear/></packageSources></configuration>"
_SDK_8 = '{"sdk": {"version": "8.0.100", "rollForward": "latestFeature"}}'
_QUIET = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_NOLOGO": "1",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
}


def has_sdk() -> bool:
    if not shutil.which("dotnet"):
        return False
    listed = subprocess.run(["dotnet", "--list-sdks"], capture_output=True, encoding="utf-8", check=False).stdout
    return any(line.startswith("8.") for line in listed.splitlines())


def build(folder: Path, sources: Iterable[Path], is_released: bool = False) -> Path:
    """Gives a program for `dotnet PROGRAM`. Raises RuntimeError with the compiler's words, for a warning too.

    With the first release's runtime among the sources, warnings pass and RELEASED is defined.
    """
    listed = "".join(f"<Compile Include={quoteattr(str(source))}/>" for source in sources)
    folder.mkdir(exist_ok=True)
    project = _PROJECT.format(sources=listed, settings=_RELEASED if is_released else _STRICT)
    (folder / "program.csproj").write_text(project, encoding="utf-8")
    (folder / "nuget.config").write_text(_NO_PACKAGE_SOURCES, encoding="utf-8")
    (folder / "global.json").write_text(_SDK_8, encoding="utf-8")
    command = ["dotnet", "build", "--configuration", "Release", "--output", "built", "--disable-build-servers"]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | _QUIET, capture_output=True, encoding="utf-8", check=False
    )
    if done.returncode:
        raise RuntimeError(done.stdout + done.stderr)
    return folder / "built" / "program.dll"
