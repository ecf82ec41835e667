"""計算 4.1: the two depth-first searches, the dead ends that they remember, and their cut-offs."""

from time import perf_counter

from _searches import LIMIT, START, TARGETS

from claimdiff.experiment import common, save_note, save_table, save_values
from puzzlemath.peg import ENGLISH as BOARD
from puzzlemath.peg import depth_first

searches, seconds = {}, {}
for target in TARGETS:
    began = perf_counter()
    searches[target] = depth_first(BOARD, START, target, limit=LIMIT)
    seconds[target] = perf_counter() - began

save_table(
    {"target_x": x, "target_y": y, "solved": s.jumps is not None, "dead_ends": s.dead_ends,
     "expanded": s.expanded, "limit": LIMIT, "cut_off": s.cut_off}
    for (x, y), s in searches.items()
)  # fmt: skip
save_values(
    solved_targets=[target for target, search in searches.items() if search.jumps],
    dead_ends=common(search.dead_ends for search in searches.values()),
    cut_offs=sum(search.cut_off for search in searches.values()),
    limit=LIMIT,
    range=f"limit: {LIMIT} positions a search",
)
save_note(", ".join(f"{s:.2f} s to {target}" for target, s in seconds.items()))
