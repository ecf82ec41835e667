"""The plain enumerator, which the bitmap kernels are tested and timed against."""

from collections.abc import Iterator

from puzzlemath.peg._board import Board, Position


def plain_levels(board: Board, start: Position) -> Iterator[set[int]]:
    """The masks of the positions after 0, 1, 2, … jumps."""
    rules = [(board.mask(jump), board.mask(jump[:2])) for jump in board.jumps]
    level = {board.mask(start)}
    while level:
        yield level
        level = {pegs ^ line for pegs in level for line, needed in rules if pegs & line == needed}
