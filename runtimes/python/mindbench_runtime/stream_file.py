"""A recording's file, written on a thread of its own."""

import logging
import threading
from pathlib import Path

from .stream_outbox import Outbox
from .stream_values import Json
from .stream_writer import StreamWriter, Watched

_SECONDS_TO_FINISH = 5.0


class Recording:
    """If the file cannot be written, the recording ends, and `status` says why."""

    def __init__(self, path: Path, greeting: Json, watched: Watched) -> None:
        self.writer = StreamWriter(Outbox(), greeting)
        self.watched = watched
        self.status = f"Recording to {path}."
        self._thread = threading.Thread(target=self._write, args=[path], name="Mindbench recording", daemon=True)
        self._thread.start()

    def _write(self, path: Path) -> None:
        outbox = self.writer.outbox
        try:
            with path.open("wb") as file:
                for batch in outbox.batches():
                    file.write(batch)
                    # So that a crash loses as little as can be.
                    file.flush()
            self.status = f"Recorded to {path}."
        except (OSError, ValueError) as error:
            outbox.abandon()
            self.status = f"The recording to {path} has ended: {getattr(error, 'strerror', None) or error}."
            logging.getLogger(__package__).warning(self.status)

    def close(self) -> None:
        self.writer.outbox.close()
        self._thread.join(_SECONDS_TO_FINISH)
