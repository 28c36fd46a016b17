"""Starting the window, or saying why it cannot start. Qt aborts the process when it has no screen, so we look first."""

import contextlib
import ctypes
import gc
import importlib
import os
import subprocess
import sys
from pathlib import Path

from app.terminal import complain
from model.errors import MindbenchError

_HEADLESS = (
    "Without a window you can still use: mindbench run example:heist, mindbench explain example:heist. "
    "See mindbench --help."
)
_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 fonts-dejavu-core libxkbcommon0 "
    "libxkbcommon-x11-0 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-xkb1"
)
INSTALL_ADVICE = f"On Debian or Ubuntu, install Qt's system libraries with:\n  sudo apt-get install {_PACKAGES}"
_ERROR_ICON = 0x10
_PROBE = "from PySide6.QtGui import QGuiApplication; QGuiApplication([])"


def require_a_screen() -> None:
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if sys.platform in ("win32", "darwin") or platform == "offscreen":
        return
    if not (platform or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise MindbenchError(f"There is no display to open a window on.\n{_HEADLESS}")
    command = [sys.executable, "-P", "-c", _PROBE]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", errors="replace") as probe:
        # The slow imports happen meanwhile. If they fail, the probe says why.
        with contextlib.suppress(ImportError):
            importlib.import_module("app.application")
        complaints = probe.communicate()[1]
    if probe.returncode:
        cause = next(
            (line for line in complaints.splitlines() if "Error:" in line or "qt.qpa" in line), "Qt did not start."
        )
        is_unreachable = "could not connect to display" in complaints
        advice = "Check that DISPLAY names a running display." if is_unreachable else INSTALL_ADVICE
        raise MindbenchError(f"The window cannot open. {cause}\n{advice}\n{_HEADLESS}")


def _check(source: str) -> None:
    from model.recordings.file import is_recording
    from model.recordings.recording import Recording
    from projects import open_project

    if is_recording(Path(source)):
        recording = Recording(Path(source))
        recording.read_on(seconds=0)
        recording.require_a_tick()
    else:
        open_project(source)


def launch(source: str | None, plugin: Path | None = None) -> int:
    # Starting up makes no garbage worth finding, and then the window collects it on a timer.
    gc.disable()
    try:
        require_a_screen()
    except MindbenchError:
        if source is not None:
            _check(source)  # A bad file is the more useful thing to hear of.
        raise
    try:
        from app.application import run_application
    except ImportError as error:
        advice = INSTALL_ADVICE if sys.platform == "linux" else "Install Mindbench again."
        raise MindbenchError(f"The window cannot open: {error}\n{advice}\n{_HEADLESS}") from None
    return run_application(source, plugin)


def _show_refusal(message: str) -> None:
    """Qt may be the very thing that is missing, so Windows' own message box stands in for the console."""
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, message, "Mindbench", _ERROR_ICON)
    else:
        complain(message)


def main() -> None:
    """The command mindbench-window. On Windows it has no console, and so no standard streams."""
    from app import cli

    # A plugin or a library may write to them all the same.
    nowhere = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115 - it lasts as long as the process.
    sys.stdout = sys.stdout or nowhere
    sys.stderr = sys.stderr or nowhere
    try:
        status = cli.cli(["open", *sys.argv[1:]], prog_name="mindbench-window", standalone_mode=False)
    except Exception as error:
        _show_refusal(str(error))
        status = MindbenchError.exit_status
    sys.exit(status)
