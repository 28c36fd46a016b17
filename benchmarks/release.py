"""The first release's source, which speeds are compared with."""

import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

_RELEASE = "022318b"


@contextmanager
def released_source() -> Iterator[Path]:
    try:
        archive = subprocess.check_output(["git", "archive", "--format=zip", _RELEASE], cwd=Path(__file__).parents[1])
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(f"This group needs git, and a clone that has commit {_RELEASE}: {error}") from None
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(BytesIO(archive)).extractall(folder)
        yield Path(folder)
