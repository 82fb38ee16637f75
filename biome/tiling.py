"""Checking a window of cells, and cutting it along a grid of square tiles."""

import operator
from collections.abc import Iterator

# Past the world border, at 7,499,996, so that a window round any legal position is served.
MAX_CELL = 2**23
MAX_BYTES = 2**30

Slices = tuple[slice, slice]
Window = tuple[int, int, int, int]


def checked_window(cell_x: int, cell_z: int, width: int, height: int, cell_bytes: int) -> Window:
    """The window in Python's integers, since numpy's small ones would wrap."""
    cell_x, cell_z, width, height = map(operator.index, (cell_x, cell_z, width, height))
    if width < 0 or height < 0:
        raise ValueError(f"a window cannot be {width}×{height} cells; give sizes of 0 or more")
    if min(cell_x, cell_z) < -MAX_CELL or max(cell_x + width, cell_z + height) > MAX_CELL:
        raise ValueError(
            f"the window at cell ({cell_x}, {cell_z}) reaches past the world border; "
            f"stay within ±{MAX_CELL:,} cells of 4 blocks"
        )
    if width * height * cell_bytes > MAX_BYTES:
        raise ValueError(f"{width}×{height} cells would take over 1 GiB; ask for them in parts")
    return cell_x, cell_z, width, height


def _spans(first: int, length: int, side: int) -> list[tuple[int, slice, slice]]:
    spans = []
    for tile in range(first // side, (first + length - 1) // side + 1):
        base = tile * side
        start, stop = max(first, base), min(first + length, base + side)
        spans.append((tile, slice(start - base, stop - base), slice(start - first, stop - first)))
    return spans


def overlaps(
    cell_x: int, cell_z: int, width: int, height: int, side: int
) -> Iterator[tuple[int, int, Slices, Slices]]:
    """Each tile's x and z, and the shared cells as [z, x] slices of the tile and of the window."""
    columns = _spans(cell_x, width, side)
    for tile_z, tile_rows, rows in _spans(cell_z, height, side):
        for tile_x, tile_columns, window_columns in columns:
            yield tile_x, tile_z, (tile_rows, tile_columns), (rows, window_columns)
