"""Drawing. It only reads the game."""

import pygame
from pygame import Vector2

from .level import BODY_RADIUS, Point
from .museum import JEWEL, THIEF
from .museum_names import Behaviors
from .session import Session

TILESET = "museum.png"
SCALE = 32
"""Pixels in a metre, and across a tile."""
PANEL_HEIGHT = 100
KEYS = "Arrows or WASD: move     Space: throw a coin     F5: save     F9: load     R: restart     Esc: quit"
MOODS = {Behaviors.PATROL: "#77aadd", Behaviors.CHASE: "#ff5544"}
SUSPICIOUS = "#eecc55"


class Screen:
    def __init__(self, session: Session) -> None:
        level = session.level
        self.session = session
        self.map = pygame.Surface((level.width * SCALE, level.height * SCALE))
        self.surface = pygame.display.set_mode((self.map.width, self.map.height + PANEL_HEIGHT))
        self.font = pygame.font.Font(None, 21)
        self.large_font = pygame.font.Font(None, 56)
        pygame.display.set_caption("Museum")
        tileset = pygame.image.load(session.settings.folder / TILESET)
        for tiles in level.layers.values():
            for at, tile in enumerate(tiles):
                if tile:
                    row, column = divmod(at, level.width)
                    self.map.blit(tileset, (column * SCALE, row * SCALE), ((tile - 1) * SCALE, 0, SCALE, SCALE))

    def draw(self) -> None:
        session = self.session
        museum = session.museum
        self.surface.fill("#14161d")
        self.surface.blit(self.map)
        pygame.draw.circle(self.surface, "#55cc88", museum.door * SCALE, 0.8 * SCALE, 2)
        self.write("Door", museum.door + Vector2(0, -1.2), "#55cc88")
        for coin in museum.coins:
            pygame.draw.circle(self.surface, "#eecc55", museum.position(coin) * SCALE, 4)
        for guard in museum.guards:
            self.draw_guard(guard)
        self.draw_body(THIEF, "#ffffff")
        jewel = session.drawn_position(THIEF) if museum.has_jewel else museum.position(JEWEL)
        corners = [jewel * SCALE + Vector2(8, 0).rotate(angle) for angle in (0, 90, 180, 270)]
        pygame.draw.polygon(self.surface, "#ff66cc", corners)
        for speaker, (text, until) in museum.speech.items():
            if until > museum.runtime.tick:
                self.write(text, session.drawn_position(speaker) + Vector2(0, -0.7), "#ffffff")
        if banner := "Paused by the workbench" if session.is_paused else museum.outcome():
            picture = self.large_font.render(f" {banner} ", True, "#ffffff", "#14161d")
            self.surface.blit(picture, picture.get_rect(center=self.map.get_rect().center))
        status = " ".join(filter(None, [museum.runtime.link_status, museum.runtime.recording_status]))
        news = "\n".join(filter(None, [KEYS, session.message, status])).replace("\0", "")
        panel = self.font.render(news, True, "#c8ccd8", wraplength=self.map.width - 20)
        self.surface.blit(panel, (10, self.map.height + 8))
        pygame.display.flip()

    def draw_guard(self, guard: str) -> None:
        museum = self.session.museum
        position = self.session.drawn_position(guard)
        behavior = next(iter(museum.runtime.running(guard)), "")
        color = pygame.Color(MOODS.get(behavior, SUSPICIOUS))
        if sight := museum.sight():
            ahead = museum.facing(guard) * min(sight["range"], museum.level.width + museum.level.height)
            looks = (ahead.rotate(sight["field_of_view"] * ray / 30) for ray in range(-15, 16))
            outline = [position, *(museum.level.reach(position, position + look) for look in looks)]
            cone = pygame.Surface(self.map.size, pygame.SRCALPHA)
            area = pygame.draw.polygon(cone, (color.r, color.g, color.b, 60), [point * SCALE for point in outline])
            self.surface.blit(cone, area, area)
        self.draw_body(guard, color)
        self.write(f"{guard}: {behavior}" if behavior else guard, position + Vector2(0, 0.7), color)

    def draw_body(self, name: str, color: str | pygame.Color) -> None:
        middle = self.session.drawn_position(name) * SCALE
        pygame.draw.circle(self.surface, color, middle, BODY_RADIUS * SCALE)
        pygame.draw.line(self.surface, color, middle, middle + self.session.museum.facing(name) * SCALE / 2, 3)

    def write(self, text: str, point: Point, color: str | pygame.Color) -> None:
        # pygame refuses to draw a null character.
        picture = self.font.render(text.replace("\0", ""), True, color, "#14161d")
        picture.set_alpha(220)
        self.surface.blit(picture, picture.get_rect(center=Vector2(point) * SCALE).clamp(self.map.get_rect()))
