"""Drawing a level's own tiles and pictures into one image."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor

from model.errors import MindbenchError
from model.formats.levels.level import ArtLayer, Level, Sprite, TileGrid
from model.formats.levels.named_files import named_file
from model.formats.levels.pictures import MAX_PIXELS, open_image

LONGEST_SIDE = 4096
_MOST_PIXELS_HELD = 2 * MAX_PIXELS
_STAMPS_AT_ONCE = 2000


@dataclass(frozen=True)
class Art:
    """An image, and the rectangle of the level that it covers, in the level's tiles."""

    image: Image.Image | None
    """None if nothing could be drawn."""
    corner: complex = 0j
    size: complex = 0j
    troubles: tuple[str, ...] = ()
    """Why some or all of it is lacking."""


def draw_art(level: Level) -> Iterator[Art | None]:
    """Gives None now and then, so that the caller can give up, and then the art."""
    painter = _Painter(level)
    for layer in level.art:
        yield from painter.draw(layer)
    yield Art(
        image=painter.canvas if painter.has_drawn else None,
        corner=level.origin,
        size=complex(*painter.canvas.size) / painter.scale,
        troubles=tuple(painter.troubles),
    )


class _Painter:
    def __init__(self, level: Level) -> None:
        self._level = level
        fitting = LONGEST_SIDE / max(level.size.real, level.size.imag, 1)
        self.scale = max(1, int(min(level.tile_pixels.real, fitting)))
        """Pixels to a tile."""
        size = level.size * self.scale
        self.canvas = Image.new("RGBA", (math.ceil(size.real), math.ceil(size.imag)))
        self.has_drawn = False
        self.troubles: dict[str, None] = {}
        self._sheets: dict[tuple[Path, str, str | None], Image.Image | None] = {}
        self._pixels_held = 0

    def draw(self, layer: ArtLayer) -> Iterator[None]:
        pictures = {}
        for number, sprite in layer.sprites.items():
            if picture := self._picture(sprite, layer.opacity):
                pictures[number] = picture
            yield None
        stamps = list(layer.stamps)
        if pictures and (grid := layer.grid):
            cell = (self.scale, self.scale)
            fitting = {n: each for n, each in pictures.items() if each.size == cell and not layer.sprites[n].offset}
            self._draw_grid(grid, fitting)
            rows, columns = np.nonzero(np.isin(grid.values, [*pictures.keys() - fitting.keys()]))
            corners = grid.corner + columns + 1j * rows
            stamps += zip(grid.values[rows, columns].tolist(), corners.tolist(), strict=True)
        for place, (number, corner) in enumerate(stamps):
            if number in pictures:
                self._put(pictures[number], corner + layer.sprites[number].offset)
            if place % _STAMPS_AT_ONCE == 0:
                yield None

    def _put(self, picture: Image.Image, corner: complex) -> None:
        at = (corner - self._level.origin) * self.scale
        left = round(at.real)
        top = round(at.imag)
        if -picture.width < left < self.canvas.width and -picture.height < top < self.canvas.height:
            self.canvas.alpha_composite(picture, (max(left, 0), max(top, 0)), (max(-left, 0), max(-top, 0)))
            self.has_drawn = True

    def _draw_grid(self, grid: TileGrid, pictures: dict[int, Image.Image]) -> None:
        """Tiles that just fill their cells are laid all at once."""
        if not pictures:
            return
        numbers = np.array(sorted(pictures))
        blank = np.zeros((self.scale, self.scale, 4), np.uint8)
        tiles = np.array([*(np.asarray(pictures[number]) for number in numbers.tolist()), blank])
        places = np.where(np.isin(grid.values, numbers), np.searchsorted(numbers, grid.values), len(numbers))
        rows, columns = places.shape
        pixels = tiles[places].transpose(0, 2, 1, 3, 4).reshape(rows * self.scale, columns * self.scale, 4)
        self._put(Image.fromarray(pixels), grid.corner)

    def _sheet(self, sprite: Sprite) -> Image.Image | None:
        key = (sprite.holder, sprite.image, sprite.see_through)
        if key not in self._sheets:
            self._sheets[key] = None
            try:
                sheet = open_image(named_file(sprite.holder, sprite.image, "image"))
                self._hold(sheet.width * sheet.height)
                self._sheets[key] = _keyed(sheet, sprite.see_through)
            except MindbenchError as error:
                self.troubles[str(error)] = None
        return self._sheets[key]

    def _hold(self, pixels: int) -> None:
        if self._pixels_held + pixels > _MOST_PIXELS_HELD:
            raise MindbenchError(f"The level's images have more than {_MOST_PIXELS_HELD:,} pixels in all.")
        self._pixels_held += pixels

    def _picture(self, sprite: Sprite, opacity: float) -> Image.Image | None:
        """At the size that it is drawn."""
        sheet = self._sheet(sprite)
        if sheet is None:
            return None
        left, top, width, height = sprite.box or (0, 0, *sheet.size)
        box = (max(left, 0), max(top, 0), min(left + width, sheet.width), min(top + height, sheet.height))
        if box[2] - box[0] < 1 or box[3] - box[1] < 1:
            return None
        tile = self._level.tile_pixels
        size = (sprite.size or complex(width / tile.real, height / tile.imag)) * self.scale
        pixels = (max(1, round(size.real)), max(1, round(size.imag)))
        try:
            self._hold(pixels[0] * pixels[1])
        except MindbenchError as error:
            self.troubles[str(error)] = None
            return None
        picture = sheet.crop(box)
        for is_wanted, turn in (
            (sprite.swaps_axes, Image.Transpose.TRANSPOSE),
            (sprite.flips_across, Image.Transpose.FLIP_LEFT_RIGHT),
            (sprite.flips_down, Image.Transpose.FLIP_TOP_BOTTOM),
        ):
            if is_wanted:
                picture = picture.transpose(turn)
        picture = picture.resize(pixels, Image.Resampling.BOX)
        if (share := max(0.0, opacity * sprite.opacity)) < 1:
            picture.putalpha(picture.getchannel("A").point(lambda alpha: round(alpha * share)))
        return picture


def _keyed(sheet: Image.Image, see_through: str | None) -> Image.Image:
    try:
        color = ImageColor.getrgb(f"#{(see_through or '')[-6:]}")
    except ValueError:
        return sheet
    pixels = np.array(sheet)
    pixels[(pixels[..., :3] == color[:3]).all(axis=-1)] = 0
    return Image.fromarray(pixels)
