"""What 観察 3.2 leaves open: the share of states that can really be reached from the centre."""

from fractions import Fraction

from claimdiff.experiment import save_table, save_values
from puzzlemath.peg import ENGLISH as BOARD
from puzzlemath.peg.census import class_levels, invariants, reachable

CENTRE = (0, 0)
START = BOARD.vacate(CENTRE)

found = reachable(BOARD, START)
winning = found.winning(CENTRE)
columns = {
    "reachable": found.levels,
    "reachable_up_to_symmetry": found.levels_up_to_symmetry(),
    "winning": winning.levels,
    "winning_up_to_symmetry": winning.levels_up_to_symmetry(),
    "stuck": found.stuck().levels,
}
states = 2 ** len(BOARD.holes)
in_class = states // 2 ** len(invariants(BOARD))

save_table(
    {"jumps": k, "class": size, **{name: levels[k] for name, levels in columns.items()}}
    for k, size in enumerate(class_levels(BOARD, START))
)
save_values(
    levels=columns,
    totals={name: sum(levels) for name, levels in columns.items()},
    exact_share_of_class=Fraction(len(found), in_class),
    share_of_class=f"{len(found) / in_class:.2%}",
    share_of_states=f"{len(found) / states:.2%}",
    first_dead_end=next(k for k, n in enumerate(columns["stuck"]) if n),
    final_holes=found.lone_pegs(),
)
