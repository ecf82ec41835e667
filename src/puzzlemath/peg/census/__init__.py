"""Exact answers about every position that can be reached. Importing this loads numba."""

from puzzlemath.peg._invariants import allowed_finishes, class_levels, invariants
from puzzlemath.peg.census._paths import count_solutions, shortest_solution
from puzzlemath.peg.census._plain import plain_levels
from puzzlemath.peg.census._positions import Positions, reachable

__all__ = [
    "Positions",
    "allowed_finishes",
    "class_levels",
    "count_solutions",
    "invariants",
    "plain_levels",
    "reachable",
    "shortest_solution",
]
