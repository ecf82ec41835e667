"""Peg solitaire: boards, jumps, search and replay.

The sums over GF(4) are in `puzzlemath.peg.sums`, because importing galois takes a second.
"""

from puzzlemath.peg._board import ENGLISH, Board, Hole, Jump, Position
from puzzlemath.peg._draw import board_svg, class_svg, step_svgs, strip_svg
from puzzlemath.peg._play import IllegalJump, play
from puzzlemath.peg._sampling import Trial, count_stuck, random_trials
from puzzlemath.peg._search import Search, depth_first

__all__ = [
    "ENGLISH",
    "Board",
    "Hole",
    "IllegalJump",
    "Jump",
    "Position",
    "Search",
    "Trial",
    "board_svg",
    "class_svg",
    "count_stuck",
    "depth_first",
    "play",
    "random_trials",
    "step_svgs",
    "strip_svg",
]
