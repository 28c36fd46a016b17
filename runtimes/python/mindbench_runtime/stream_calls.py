"""The calls that start and end a recording and the live link. docs/stream.md has what they send."""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from typing import Any

from .calls import Calls
from .config import Config
from .stream_link import PORT
from .streams import Streams, greeting


class StreamCalls(Calls, ABC):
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

    def connect(
        self,
        host: str = "127.0.0.1",
        port: int = PORT,
        *,
        name: str = "",
        map: Mapping[str, Any] | None = None,
        token: str = "",
        can_pause: bool = False,
    ) -> None:
        """Starts the live link, in place of any other. It returns at once, and goes on trying until `close`.

        A game that `can_pause` plays a tick only when `poll` says so. A workbench that listens to other computers asks
        for a `token`. Raises ValueError for an empty host, a port out of range, or a map that is not plain data.
        """
        hello = greeting(name, map, can_pause, token)
        self._streams = self._streams or Streams(self.config)
        self._streams.connect(self.state, host, port, hello)

    def poll(self) -> bool:
        """Whether to play a tick, which is false while the workbench has the game paused.

        Call it each frame, between ticks. A config from the workbench is reloaded here, or else as `think` begins.
        """
        self._take_config()
        return self._streams is None or self._streams.may_tick(self.state)

    def _take_config(self) -> None:
        if self._streams and not self.state.is_thinking:
            self._streams.take_config(self.state, self.reload)

    @abstractmethod
    def reload(self, config: Config) -> list[str]: ...

    def close(self) -> None:
        """Ends the recording and the link. For their last lines it waits at most 5 s and 1 s."""
        if self._streams:
            self._streams.close()

    @property
    def recording_status(self) -> str:
        """A sentence on the recording, such as why it ended. It is empty if there has been none."""
        return self._streams.recording.status if self._streams and self._streams.recording else ""

    @property
    def link_status(self) -> str:
        """A sentence on the live link, such as why the workbench refused it. It is empty while the link is off."""
        return self._streams.link.status if self._streams and self._streams.link else ""
