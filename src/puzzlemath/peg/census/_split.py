"""Splitting a board into a rim and inner holes, so that rows of the bitmap can be put in order.

A row holds the positions that share their inner pegs. The inner holes get weights such that every
jump that touches one lowers the total weight. Rows taken by falling weight are then final when
they are read, and rows of equal weight are independent.
"""

from graphlib import CycleError, TopologicalSorter

from puzzlemath.peg._board import Board, Hole
from puzzlemath.peg.census._ties import ties

ROW_BITS = 9  # 512 positions: one cache line, and one AVX-512 register
_MOST_TIED = 5  # rim holes that the invariants determine; some tables grow as 2 to this power


def split(board: Board) -> tuple[list[Hole], dict[Hole, int]]:
    """The rim, grown greedily until a row is full, and the weight of each inner hole."""
    rim: set[Hole] = set()
    weights = _weights(board, rim) or {}
    groups = {_closure(board, hole) for jump in board.jumps for hole in jump}
    for group in sorted(groups, key=lambda group: (-len(group), sorted(group))):
        wider = rim | group
        if wider == rim or len(wider) > ROW_BITS + _MOST_TIED:
            continue
        tied = len(ties(board, sorted(wider)))
        found = _weights(board, wider)
        if found is not None and tied <= _MOST_TIED and len(wider) - tied <= ROW_BITS:
            rim, weights = wider, found
    return sorted(rim), weights


def _closure(board: Board, hole: Hole) -> frozenset[Hole]:
    """A jump over a rim hole must lie on the rim, or it or its reverse would not lose weight."""
    group = {hole}
    while more := {h for jump in board.jumps if jump.over in group for h in jump} - group:
        group |= more
    return frozenset(group)


def _weights(board: Board, rim: set[Hole]) -> dict[Hole, int] | None:
    """A jump in from the rim swaps `over` for `to`, so `over` must weigh more. None on a cycle."""
    lighter: dict[Hole, list[Hole]] = {hole: [] for hole in board.holes if hole not in rim}
    for start, over, to in board.jumps:
        if start in rim and to not in rim:
            lighter[over].append(to)
    extra: dict[Hole, int] = {}
    try:
        for hole in TopologicalSorter(lighter).static_order():
            extra[hole] = max((extra[other] + 1 for other in lighter[hole]), default=0)
    except CycleError:
        return None
    # With this much added, any two inner holes outweigh a third.
    least = max(extra.values(), default=0) + 1
    return {hole: least + more for hole, more in extra.items()}
