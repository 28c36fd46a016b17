"""Live tuning: sending each edit of a project to the games, and saying which version each one runs."""

import json
import logging
import threading
import time
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from model.formats.config import build_config
from model.formats.config_needs import game_supplies, limited_to
from model.link.game import LinkedGame, RunningConfig, shortened
from model.link.wire import line_of
from model.recordings.lines import MAX_LINE_BYTES, Json
from model.schema.checks import ProjectHasErrors
from model.schema.identity import cached_by_identity
from model.schema.project import Project


class Standing(NamedTuple):
    """How the config that a game runs stands to the project."""

    kind: Literal["current", "behind", "errors", "refused"]
    """The last two are for when live tuning is on, and the project does not get through."""
    version: str
    """Of the config that it runs."""
    reason: str = ""


class _Offer(NamedTuple):
    version: str
    config: Json
    replaces: RunningConfig


@cached_by_identity
def _archetypes_it_is_limited_to(config: Json) -> list[str] | None:
    """None if it has more than they need, and so was exported whole."""
    archetypes = [each["id"] for each in config["archetypes"]]
    return archetypes if limited_to(config, archetypes) == config else None


def _as_exported_for(game: LinkedGame, whole: Json) -> Json:
    """A game that was given only some archetypes may lack the host functions of the others."""
    archetypes = _archetypes_it_is_limited_to(game.first_config)
    if archetypes is None:
        return whole
    limited = limited_to(whole, archetypes)
    return limited | {"game_supplies": game_supplies(limited)}


class LiveTuner:
    """It exports on a thread of its own. Edits that come meanwhile are passed over for the latest."""

    def __init__(self) -> None:
        self.standings: dict[LinkedGame, Standing] = {}
        """Replaced as a whole, a moment after anything that it depends on."""
        self._wanted: tuple[Project, list[LinkedGame], bool] | None = None
        self._seen: Sequence[object] = ()
        self._exported: tuple[Project, Json | str] | None = None
        """With the config, or why there is none."""
        self._offers: dict[LinkedGame, _Offer] = {}
        self._offer_count = 0
        self._woken = threading.Event()
        self._is_closed = False
        self._thread = threading.Thread(target=self._work, name="live tuning", daemon=True)
        self._thread.start()

    def follow(self, project: Project, games: Iterable[LinkedGame], is_on: bool) -> None:
        """Call it after each edit, and often in between for the games' answers. It is cheap if nothing has changed."""
        games = list(games)
        seen = [project, is_on, *(part for game in games for part in (game, game.running, game.refused_config))]
        if list(map(id, seen)) != list(map(id, self._seen)):
            self._seen = seen
            self._wanted = project, games, is_on
            self._woken.set()

    def close(self) -> None:
        self._is_closed = True
        self._woken.set()
        self._thread.join()

    def _work(self) -> None:
        while self._woken.wait():
            self._woken.clear()
            if self._is_closed:
                return
            if self._wanted:
                project, games, is_on = self._wanted
                self._offers = {game: offer for game, offer in self._offers.items() if game in games}
                self.standings = {game: self._tune_or_say_why(game, project, is_on) for game in games}

    def _tune_or_say_why(self, game: LinkedGame, project: Project, is_on: bool) -> Standing:
        try:
            return self._tune(game, project, is_on)
        except Exception as error:
            logging.exception("Live tuning stopped")
            return Standing("refused", game.running.version, f"This stopped on a fault in Mindbench: {error!r}.")

    def _export(self, project: Project) -> Json | str:
        if self._exported is None or self._exported[0] is not project:
            try:
                # Through JSON, so that it compares equal to a config that a game sends.
                self._exported = project, json.loads(json.dumps(build_config(project)))
            except ProjectHasErrors as errors:
                self._exported = project, str(errors)
        return self._exported[1]

    def _tune(self, game: LinkedGame, project: Project, is_on: bool) -> Standing:
        running = game.running
        whole = self._export(project)
        if isinstance(whole, str):
            return (
                Standing("errors", running.version, shortened(whole)) if is_on else Standing("behind", running.version)
            )
        config = _as_exported_for(game, whole)
        offer = self._offers.get(game)
        if offer and not running.version and running is not offer.replaces:
            # The game has since loaded a config of its own.
            offer = None
        has_taken_it = offer is not None and (offer.version, offer.config) == (running.version, config)
        is_current = has_taken_it or running.config in (config, whole)
        # An offer that is still on its way must be overtaken, even by what the game runs now.
        if is_on and (offer.config != config if offer else not is_current):
            offer = self._offer(game, config)
            if offer is None:
                return Standing("refused", running.version, "The config is too large for the link.")
        if is_current:
            return Standing("current", running.version)
        refused = game.refused_config
        if is_on and offer and refused and refused.config_version == offer.version:
            return Standing("refused", running.version, shortened(refused.reason))
        return Standing("behind", running.version)

    def _offer(self, game: LinkedGame, config: Json) -> _Offer | None:
        self._offer_count += 1
        offer = _Offer(f"edit {self._offer_count} ({time.strftime('%H:%M:%S')})", config, game.running)
        line = line_of("config", config=config, config_version=offer.version)
        if len(line) > MAX_LINE_BYTES:
            return None
        self._offers[game] = offer
        game.offer(line)
        return offer
