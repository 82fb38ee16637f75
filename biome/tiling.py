"""Cutting a window of cells along a grid of square tiles."""

from collections.abc import Iterator

Slices = tuple[slice, slice]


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
