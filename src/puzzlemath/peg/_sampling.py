"""Random positions with a random legal jump, and how often a position has none."""

from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from itertools import count
from typing import NamedTuple

from puzzlemath.peg._board import Board, Jump, Position


class Trial(NamedTuple):
    """`draw` counts from 1, and includes the positions that were skipped for having no jump."""

    draw: int
    before: Position
    jump: Jump
    after: Position


def random_trials(board: Board, seed: int) -> Iterator[Trial]:
    """Endless trials: a uniform position, and a uniform choice among its legal jumps.

    Draw k is the SHA-256 of the text "seed:k", read as a big-endian integer. Its low bits are
    the position; the rest, modulo the number of legal jumps, picks the jump. No library
    version can change this stream.
    """
    if not board.jumps or len(board.holes) > 192:
        raise ValueError("Argument 'board' must have a jump and at most 192 holes.")
    for draw in count(1):
        number = int.from_bytes(sha256(f"{seed}:{draw}".encode()).digest(), "big")
        choice, mask = divmod(number, 1 << len(board.holes))
        before = board.position(mask)
        if legal := board.legal_jumps(before):
            jump = legal[choice % len(legal)]
            yield Trial(draw, before, jump, before ^ frozenset(jump))


def count_stuck(board: Board) -> int:
    """How many of all positions, reachable or not, have no legal jump.

    Holes are filled one by one. Once a jump's three holes are all decided, the fillings that
    allow it are dropped; holes that no undecided jump touches are forgotten, so fillings merge.
    """
    rules = [(board.mask(jump), board.mask(jump[:2])) for jump in board.jumps]
    ways = Counter({0: 1})
    for i in range(len(board.holes)):
        decided = [(line, needed) for line, needed in rules if line >> i == 1]
        still_needed = board.mask(h for j in board.jumps if board.mask(j) >> i > 1 for h in j)
        previous, ways = ways, Counter[int]()
        for earlier, number in previous.items():
            for pegs in (earlier, earlier | 1 << i):
                if all(pegs & line != needed for line, needed in decided):
                    ways[pegs & still_needed] += number
    return ways.total()
