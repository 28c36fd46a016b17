"""The calls that start and end a recording and the live link. docs/stream.md has what they send."""

import os
from collections.abc import Collection, Mapping
from typing import Any

from .calls import Calls
from .streams import Streams, greeting


class StreamCalls(Calls):
    """A `map` is for the workbench to draw: {"rows": ["..#", "..."], "tile_size": 1, "legend": {"#": "wall"}}."""

    _streams: Streams | None = None
    """None until the game records or connects."""

    def record(
        self,
        path: str | os.PathLike[str],
        *,
        name: str = "",
        map: Mapping[str, Any] | None = None,
        watch: Collection[str] | str = "all",
    ) -> None:
        """Starts a recording, in place of any other. It keeps in full the thoughts of the agents in `watch`.

        If the file cannot be written, `recording_status` says why and the game goes on. Raises ValueError for a map
        that is not plain data.
        """
        hello = greeting(name, map)
        self._streams = self._streams or Streams(self.config)
        self._streams.record(self.state, path, hello, watch)

    def close(self) -> None:
        """Ends the recording and the link. For their last lines it waits at most 5 s and 1 s."""
        if self._streams:
            self._streams.close()

    @property
    def recording_status(self) -> str:
        """A sentence on the recording, such as why it ended. It is empty if there has been none."""
        return self._streams.recording.status if self._streams and self._streams.recording else ""
