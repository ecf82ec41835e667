"""What 観察 5.2 leaves open: how many jump sequences lead from the centre to each final hole."""

from claimdiff.experiment import common, save_table, save_values
from puzzlemath.peg import ENGLISH as BOARD
from puzzlemath.peg import hole_name
from puzzlemath.peg.census import allowed_finishes, count_solutions

CENTRE = (0, 0)
START = BOARD.vacate(CENTRE)

counts = {hole: count_solutions(BOARD, START, hole) for hole in allowed_finishes(BOARD, START)}

save_table({"finish": hole_name(BOARD, hole), "solutions": n} for hole, n in counts.items())
save_values(
    centre=counts[CENTRE],
    each_arm_tip=common(n for hole, n in counts.items() if hole != CENTRE),
    anywhere=sum(counts.values()),
)
