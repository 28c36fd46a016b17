"""Unpacking a Tiled layer's numbers, in any of its encodings."""

import base64
import sys
import zlib
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.formats.files import FileError
from model.formats.levels.level import TileBudget, TileGrid, check_extent
from model.formats.levels.tiled_shapes import Chunk, Layer

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


class _Damage(Exception):
    """What is wrong with a layer's data, to follow the layer's name."""


def tile_grid(layer: Layer, is_infinite: bool, budget: TileBudget, file: Path) -> TileGrid:
    """Cut to the tiles that are not empty. Each number still has its flips."""
    chunks = layer.chunks or []
    if not chunks and (layer.data or not is_infinite):
        is_blank = isinstance(layer.data, str) and not layer.data.strip()
        if not (is_infinite and is_blank):
            chunks = [Chunk(width=layer.width, height=layer.height, data=layer.data)]
    budget.spend(sum(chunk.width * chunk.height for chunk in chunks))
    pieces = []
    for chunk in chunks:
        try:
            numbers = _numbers(chunk, layer).reshape(chunk.height, chunk.width)
        except _Damage as damage:
            raise FileError(file, f"The layer '{layer.name}' {damage}") from None
        if numbers.any():
            rows = np.flatnonzero(numbers.any(axis=1)).tolist()
            columns = np.flatnonzero(numbers.any(axis=0)).tolist()
            filled = numbers[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            pieces.append((chunk.x + columns[0], chunk.y + rows[0], filled))
    if not pieces:
        return TileGrid(np.zeros((0, 0), np.uint32))
    left = min(x for x, _y, _filled in pieces)
    top = min(y for _x, y, _filled in pieces)
    width = max(x + filled.shape[1] for x, _y, filled in pieces) - left
    height = max(y + filled.shape[0] for _x, y, filled in pieces) - top
    check_extent(file, width, height)
    # The gaps between chunks take room too.
    budget.spend(max(0, width * height - sum(chunk.width * chunk.height for chunk in chunks)))
    values = np.zeros((height, width), np.uint32)
    for x, y, filled in pieces:
        values[y - top : y - top + filled.shape[0], x - left : x - left + filled.shape[1]] = filled
    return TileGrid(values, complex(left, top))


def _numbers(chunk: Chunk, layer: Layer) -> Array:
    count = chunk.width * chunk.height
    data = chunk.data
    if isinstance(data, str) and layer.encoding == "base64":
        return _unpacked(data, layer.compression, count)
    if isinstance(data, str) and layer.encoding == "csv":
        # One past the count is enough to tell that there are too many.
        data = data.replace(",", " ").split(maxsplit=count)
    if not isinstance(data, list):
        raise _Damage(f"has the unknown encoding '{layer.encoding}'." if data else "has no tile data.")
    if len(data) != count:
        found = "more" if len(data) > count else f"{len(data):,}"
        raise _Damage(f"should have {chunk.width} × {chunk.height} = {count:,} tiles, but has {found}.")
    try:
        if any(kind not in (int, str) for kind in set(map(type, data))):
            data = [int(each) if isinstance(each, float) and each.is_integer() else str(each) for each in data]
        numbers = np.fromiter(map(int, data), np.int64, count)
    except (ValueError, OverflowError):
        raise _Damage("has a tile that is not a whole number.") from None
    # Some tools write a flipped tile as a negative number, which has the same 32 bits.
    if count and not (numbers.min() >= -(2**31) and numbers.max() < 2**32):
        raise _Damage("has a tile whose number does not fit in 32 bits.")
    return numbers.astype(np.uint32)


def _unpacked(text: str, compression: str, count: int) -> Array:
    wanted = 4 * count
    is_whole = True
    try:
        data = base64.b64decode("".join(text.split()), validate=True)
        if compression:
            if compression not in ("zlib", "gzip", "zstd"):
                raise _Damage(f"has the unknown compression '{compression}'.")
            stream = zstd.ZstdDecompressor() if compression == "zstd" else zlib.decompressobj(_ZLIB_OR_GZIP)
            data = stream.decompress(data, wanted + 1)
            is_whole = stream.eof
    except (ValueError, zlib.error, zstd.ZstdError):
        raise _Damage(f"has damaged {compression or 'base64'} data.") from None
    if len(data) > wanted:
        raise _Damage(f"unpacks to more than the {count:,} tiles that its size allows.")
    if len(data) < wanted or not is_whole:
        raise _Damage(f"should have {count:,} tiles, but its data is cut off.")
    return np.frombuffer(data, "<u4")
