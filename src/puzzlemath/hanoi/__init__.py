"""The Tower of Hanoi. Disks count from 1, the smallest; pegs count from 0, the left one."""

from puzzlemath.hanoi._draw import towers_svg
from puzzlemath.hanoi._moves import Move, State, alternate, legal_moves, play, solve, tops
from puzzlemath.hanoi._shortest import fewest_moves, frame_stewart

__all__ = [
    "Move",
    "State",
    "alternate",
    "fewest_moves",
    "frame_stewart",
    "legal_moves",
    "play",
    "solve",
    "tops",
    "towers_svg",
]
