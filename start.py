"""Installs Mindbench into .venv beside this file if need be, then opens it or tests it.

python start.py [ARGUMENTS]        the same as: mindbench [ARGUMENTS]
python start.py test [ARGUMENTS]   runs pytest, with no display
"""

# This file is what an older Python meets first, so it must get as far as saying so.
from __future__ import annotations

import hashlib
import importlib.util
import os
import platform
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
SUITABLE_PYTHONS = "a 64-bit Python 3.11 to 3.15"
"""What the libraries had builds for when this was written. A later Python is tried all the same."""
COMPILED = "numpy,scipy,pydantic-core,PySide6-Essentials,shiboken6"
"""Building these from source takes tools that a designer's machine lacks, so pip is not to try."""


def python_advice() -> str:
    command = "py -3.13 start.py" if sys.platform == "win32" else "python3.13 start.py"
    return f"This is Python {platform.python_version()}. Use {SUITABLE_PYTHONS}, as in: {command}"


def pip_install(pip: list[str], extras: str) -> bool:
    """Takes the tested versions if they have builds for this Python and system, and else the newest that do."""
    command = [*pip, "install", "--quiet", "-e", f".{extras}"]
    tested = [*command, "--only-binary=:all:", "-c", "constraints.txt"]
    if subprocess.call(tested, cwd=ROOT, stderr=subprocess.DEVNULL) == 0:
        return True
    print("The tested versions of the libraries cannot be had here. Trying others.", file=sys.stderr, flush=True)
    return subprocess.call([*command, "--prefer-binary", f"--only-binary={COMPILED}"], cwd=ROOT) == 0


def install(extras: str) -> None:
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")) + os.fsencode(ROOT)
    stamp = ENVIRONMENT / f"installed{extras}.txt"
    wanted = hashlib.sha256(recipe).hexdigest()
    is_new = not PYTHON.exists()
    if not is_new and stamp.exists() and stamp.read_text(encoding="ascii") == wanted:
        return
    print(f"Installing into {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr, flush=True)
    # Debian ships Python without the part that puts pip into a new environment.
    has_own_pip = importlib.util.find_spec("ensurepip") is not None
    if is_new or not any(ENVIRONMENT.glob("installed*.txt")):
        venv.create(ENVIRONMENT, clear=is_new, with_pip=has_own_pip, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip"] if has_own_pip else [sys.executable, "-m", "pip", "--python", str(PYTHON)]
    if pip_install(pip, extras):
        stamp.write_text(wanted, encoding="ascii")
        return
    advice = python_advice()
    if is_new:
        # It is tied to this Python, and would stand in the way of the next.
        shutil.rmtree(ENVIRONMENT, ignore_errors=True)
    else:
        advice += f"\nDelete {ENVIRONMENT} first, since it keeps the Python that made it."
    sys.exit(
        "The installation failed, and pip's message is above. Unless it could not connect, "
        f"a library has no build for this Python or this system.\n{advice}"
    )


def hand_over(arguments: list[str]) -> int:
    """Runs the environment's Python so that Ctrl+C is its own to handle, and it has time to write its results."""
    command = [str(PYTHON), *arguments]
    if sys.platform != "win32":
        os.execv(PYTHON, command)
    # Windows cannot replace a process, and sends Ctrl+C to every one in the console.
    signal.signal(signal.SIGINT, lambda _number, _frame: None)
    return subprocess.call(command)


def test(arguments: list[str]) -> int:
    install("[test]")
    probe = subprocess.run([PYTHON, "-c", "import PySide6.QtWidgets"], capture_output=True, check=False)
    if probe.returncode and not os.environ.get("MINDBENCH_TEST_EVERYTHING"):
        advice = "from app.launch import INSTALL_ADVICE; print(INSTALL_ADVICE)"
        print("Qt cannot load on this machine, so the tests of the window are left out.", flush=True)
        subprocess.call([PYTHON, "-c", advice], cwd=ROOT)
        arguments = ["-p", "no:pytest-qt", "--ignore=tests/widgets", *arguments]
    os.chdir(ROOT)
    return hand_over(["-m", "pytest", "-n", "auto", "--maxprocesses=4", "--dist=worksteal", *arguments])


def main(arguments: list[str]) -> int:
    if sys.version_info[:2] < OLDEST_PYTHON:
        sys.exit(f"Mindbench needs a newer Python. {python_advice()}")
    if arguments[:1] == ["test"]:
        return test(arguments[1:])
    install("[game]" if arguments[:1] == ["stealth"] else "")
    return hand_over(["-P", "-m", "app", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
