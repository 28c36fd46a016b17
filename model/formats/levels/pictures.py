"""Reading image files, and a picture as a level in which each pixel is a tile."""

import io
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, UnidentifiedImageError

from model.arrays import Array
from model.formats.files import FileError, read_bytes
from model.formats.levels.level import Area, Level, Remark, TileGrid, check_extent
from model.schema.terrain import MAX_TILES_ACROSS

PICTURE_SUFFIXES = (".png", ".bmp", ".gif", ".tga", ".webp", ".tif", ".tiff", ".jpg", ".jpeg")
MAX_COLORS = 64
MAX_PIXELS = 8192**2
_FORMATS = ("PNG", "BMP", "GIF", "WEBP", "TIFF", "JPEG", "TGA")
"""Pillow knows more, and starts another program for some."""
_OPAQUE = 0xFF000000


def open_image(file: Path) -> Image.Image:
    """As RGBA."""
    too_large = FileError(file, f"The picture has more than {MAX_PIXELS:,} pixels, which is the limit.")
    data = read_bytes(file)
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            if image.mode.startswith("I"):
                # Converting 16-bit greys would turn all but the darkest white.
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            return image.convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise FileError(file, f"This is not a picture in any of these formats: {', '.join(_FORMATS)}.") from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise FileError(file, f"The picture is damaged or cut off: {error}.") from None


def read_picture(file: Path) -> Level:
    pixels = np.asarray(open_image(file)).view("<u4")[..., 0]
    remarks = []
    if max(pixels.shape) > MAX_TILES_ACROSS and (block := _block_side(pixels)) > 1:
        pixels = pixels[::block, ::block]
        remarks.append(Remark("note", "Tiles", f"It is drawn in squares of {block} pixels, so each is one tile."))
    check_extent(file, pixels.shape[1], pixels.shape[0])
    # What is mostly see-through is empty.
    grid = TileGrid(np.where(pixels >> 31, pixels | np.uint32(_OPAQUE), np.uint32(0)))
    if len(grid.counts) > MAX_COLORS:
        raise FileError(
            file,
            f"The picture has {len(grid.counts):,} colours, and each would be a terrain type. The limit is "
            f"{MAX_COLORS}. Draw it with a hard pencil, with no smoothing, and save it as PNG.",
        )
    areas = []
    for number in sorted(grid.counts, key=lambda number: -grid.counts[number]):
        digits = number.to_bytes(4, "little")[:3].hex()
        aliases = (f"value:{digits}", f"color:#{digits}", f"colour:#{digits}")
        areas.append(Area(source=f"value:#{digits}", aliases=aliases, color=f"#{digits}", grid=grid, numbers=(number,)))
    return Level(
        file=file,
        title=file.stem,
        size=complex(*pixels.shape[::-1]),
        areas=tuple(areas),
        remarks=tuple(remarks),
        files_read=(file,),
    )


def _block_side(pixels: Array) -> int:
    """The side of the largest squares, each of one colour, that the picture is made of."""
    rows = np.flatnonzero((pixels[1:] != pixels[:-1]).any(axis=1)) + 1
    columns = np.flatnonzero((pixels[:, 1:] != pixels[:, :-1]).any(axis=0)) + 1
    if not (rows.size or columns.size):
        return 1
    return int(np.gcd.reduce([*pixels.shape, *rows, *columns]))
