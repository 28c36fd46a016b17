"""The keys, and the loop of frames."""

import pygame
from pygame import Vector2

from .screen import Screen
from .session import Session, Settings

FRAME_RATE = 60
DIRECTIONS = {
    (pygame.K_LEFT, pygame.K_a): Vector2(-1, 0),
    (pygame.K_RIGHT, pygame.K_d): Vector2(1, 0),
    (pygame.K_UP, pygame.K_w): Vector2(0, -1),
    (pygame.K_DOWN, pygame.K_s): Vector2(0, 1),
}


class StealthGame:
    def __init__(self, settings: Settings) -> None:
        pygame.display.init()
        pygame.font.init()
        self.session = Session(settings)
        self.screen = Screen(self.session)
        self.held = set[int]()
        self.is_running = True

    def update(self, seconds: float) -> None:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                self.is_running = False
            elif event.type == pygame.KEYUP:
                self.held.discard(event.key)
            elif event.type == pygame.KEYDOWN:
                self.press(event.key)
        steering = sum((way for keys, way in DIRECTIONS.items() if self.held.intersection(keys)), Vector2())
        self.session.advance(seconds, steering)

    def press(self, key: int) -> None:
        self.held.add(key)
        if key == pygame.K_SPACE and not self.session.is_paused:
            self.session.museum.throw_coin()
        elif key == pygame.K_F5:
            self.session.save()
        elif key == pygame.K_F9:
            self.session.load()
        elif key == pygame.K_r:
            self.session.restart()
        elif key == pygame.K_ESCAPE:
            self.is_running = False

    def run(self) -> None:
        clock = pygame.time.Clock()
        try:
            while self.is_running:
                self.update(clock.tick(FRAME_RATE) / 1000)
                self.screen.draw()
        finally:
            self.close()

    def close(self) -> None:
        self.session.close()
        pygame.quit()
