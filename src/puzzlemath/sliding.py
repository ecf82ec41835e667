"""Sliding-tile puzzles, such as the 15 puzzle, and the parity that no slide changes."""

from collections.abc import Sequence
from itertools import combinations

__all__ = ["count_by_parity", "count_reachable", "parity", "slide", "slides"]


def slides(rows: int, columns: int) -> list[tuple[int, int]]:
    """Each (cell of the blank, cell of the tile that slides into it). Cells count along rows."""
    cells = [divmod(cell, columns) for cell in range(rows * columns)]
    return [
        (blank, tile)
        for blank, (r, c) in enumerate(cells)
        for tile, (s, d) in enumerate(cells)
        if abs(r - s) + abs(c - d) == 1
    ]


def slide(tiles: Sequence[int], blank: int, tile: int) -> tuple[int, ...]:
    """The arrangement with the contents of two cells exchanged."""
    after = list(tiles)
    after[blank], after[tile] = after[tile], after[blank]
    return tuple(after)


def parity(tiles: Sequence[int], columns: int) -> int:
    """Inversions, plus the row and column of the blank, which is 0; modulo 2."""
    inversions = sum(a > b for a, b in combinations(tiles, 2))
    return (inversions + sum(divmod(tiles.index(0), columns))) % 2


def count_by_parity(rows: int, columns: int) -> tuple[int, int]:
    """How many arrangements have parity 0, and how many 1, counted without listing them."""
    # Put in tiles from the smallest up: the k-th has k places, which add 0 to k − 1 inversions.
    ways = [1, 0]
    for k in range(1, rows * columns):
        ways = [sum(ways[(p + added) % 2] for added in range(k)) for p in (0, 1)]
    # The blank, being 0, adds an inversion for each cell before its own.
    shifts = [cell + sum(divmod(cell, columns)) for cell in range(rows * columns)]
    even, odd = (sum(ways[(p + shift) % 2] for shift in shifts) for p in (0, 1))
    return even, odd


def count_reachable(rows: int, columns: int) -> int:
    """How many arrangements can be reached from a given one, by breadth-first search."""
    if min(rows, columns) < 1 or rows * columns > 10:
        raise ValueError(f"A board must have 1 to 10 cells to be searched, not {rows}×{columns}.")
    cells, every = range(rows * columns), slides(rows, columns)
    beside = [[tile for blank, tile in every if blank == cell] for cell in cells]
    # A slide exchanges the blank with a tile wherever they are, which is what translate does.
    exchange = [bytes.maketrans(bytes([0, tile]), bytes([tile, 0])) for tile in cells]
    seen, frontier = set[bytes](), {bytes(cells)}
    while frontier:
        seen |= frontier
        frontier = {
            tiles.translate(exchange[tiles[cell]])
            for tiles in frontier
            for cell in beside[tiles.index(0)]
        } - seen
    return len(seen)
