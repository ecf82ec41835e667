"""計算 4.1: how the number of dead ends depends on choices that the paper leaves open."""

from collections import Counter
from dataclasses import replace
from itertools import permutations

from _searches import LIMIT, START, TARGETS

from claimdiff.experiment import common, require, save_table, save_values
from puzzlemath.peg import ENGLISH, depth_first

COMPASS = {(1, 0): "E", (-1, 0): "W", (0, 1): "N", (0, -1): "S"}
rows = []


def dead_ends(order: tuple, variant: str, **choices: object) -> tuple[int, int]:
    """The memo's size after each of the two searches, with directions tried in this order."""
    board = replace(ENGLISH, directions=order)
    searches = [depth_first(board, START, target, limit=LIMIT, **choices) for target in TARGETS]
    require(all(search.jumps for search in searches), f"a search failed: {order}, {variant}")
    centre, arm = (search.dead_ends for search in searches)
    name = "".join(COMPASS[direction] for direction in order)
    rows.append({"directions": name, "memo": variant, "to_centre": centre, "to_arm": arm})
    return centre, arm


OURS = ENGLISH.directions
by_order = {order: dead_ends(order, "separate") for order in permutations(OURS)}
lone_centre, lone_arm = dead_ends(OURS, "separate with lone pegs", remember_lone_pegs=True)
_, shared = dead_ends(OURS, "shared", memo=set())

save_table(rows)
save_values(
    orders_by_dead_ends=dict(sorted(Counter(str(common(n)) for n in by_order.values()).items())),
    other_orders=common(common(n) for n in by_order.values() if n != by_order[OURS]),
    lone_pegs_centre=lone_centre,
    lone_pegs_arm=lone_arm,
    sum_of_searches=sum(by_order[OURS]),
    shared_memo=shared,
)
