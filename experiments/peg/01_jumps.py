"""§1 and 計算 2.1: the board's holes and arms, and its directed jumps."""

from claimdiff.experiment import common, save_table, save_values
from puzzlemath.peg import ENGLISH as BOARD
from puzzlemath.peg import play

xs, ys = zip(*BOARD.holes, strict=True)
# An arm ends in a short outermost row or column; its tip is the middle hole of that.
edges = [[h for h in BOARD.holes if h[i] == end] for i, c in enumerate((xs, ys))
         for end in (min(c), max(c))]  # fmt: skip
arms = [edge for edge in edges if len(edge) < len(set(xs))]
# Each jump is made once, on a board that holds just the pegs that it needs.
played = [play(BOARD, frozenset([jump.start, jump.over]), [jump]) for jump in BOARD.jumps]

save_table(
    {"from_x": a, "from_y": b, "over_x": c, "over_y": d, "to_x": e, "to_y": f}
    for (a, b), (c, d), (e, f) in BOARD.jumps
)
save_table(({"x": x, "y": y} for x, y in BOARD.holes), "holes")
save_values(
    holes=len(BOARD.holes),
    extent=[min(xs + ys), max(xs + ys)],
    arm_half_width=common(len(arm) // 2 for arm in arms),
    arms=len(arms),
    jumps=len(BOARD.jumps),
    jump_shape=common(
        [len(before | after), len(before - after), len(after - before)] for before, after in played
    ),
)
