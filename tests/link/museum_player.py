"""The stealth game in a process of its own, played by lines of input. It answers as linked_game.py does, for Ada."""

import os
import sys
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"

import pygame
from stealth_game.main import StealthGame
from stealth_game.museum import TICK
from stealth_game.session import Settings

game = StealthGame(Settings(Path(sys.argv[1]), connect=True, port=int(sys.argv[2])))
for line in sys.stdin:
    match line.rstrip("\n").split("\t"):
        case ["frames", count, *names]:
            keys = [pygame.key.key_code(name) for name in names]
            for key in keys:
                pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key))
            for _frame in range(int(count)):
                game.update(TICK)
            for key in keys:
                pygame.event.post(pygame.event.Event(pygame.KEYUP, key=key))
    runtime = game.session.museum.runtime
    print(runtime.tick, ",".join(runtime.running("ada")), runtime.link_status, "", sep="\t", flush=True)
