"""The French board: the invariant alone rules out the centre start; the census from d3."""

from claimdiff.experiment import save_table, save_values
from puzzlemath.peg import FRENCH as BOARD
from puzzlemath.peg import hole_name, read_hole
from puzzlemath.peg.census import allowed_finishes, reachable

CENTRE, D3 = (BOARD.vacate(read_hole(BOARD, name)) for name in ("d4", "d3"))

found = reachable(BOARD, D3)

save_table({"jumps": k, "reachable": n} for k, n in enumerate(found.levels))
save_values(
    finishes_from_centre=len(allowed_finishes(BOARD, CENTRE)),
    reachable=len(found),
    levels=found.levels,
    finishes_from_d3={
        "allowed": [hole_name(BOARD, hole) for hole in allowed_finishes(BOARD, D3)],
        "reached": [hole_name(BOARD, hole) for hole in found.lone_pegs()],
    },
)
