"""射程 and 観察 5.1, citing 論文601: half of the 15 puzzle's positions cannot be reached."""

from fractions import Fraction
from math import factorial

from claimdiff.experiment import common, require, save_table, save_values
from puzzlemath.sliding import count_by_parity, count_reachable, parity, slide, slides

SIDE = 4
SMALL = [(2, 2), (2, 3), (2, 4), (3, 3)]

# A slide exchanges two cells. Signs of permutations multiply, so what it does to the parity
# depends on those cells alone, and one arrangement for each slide settles every arrangement.
changes = {}
for blank, tile in slides(SIDE, SIDE):
    before = slide(range(SIDE**2), 0, blank)
    changes[blank, tile] = parity(before, SIDE) ^ parity(slide(before, blank, tile), SIDE)
require(not any(changes.values()), "a slide changes the parity")
counts = count_by_parity(SIDE, SIDE)

# The parity does not show that the other half can be reached. Search does, on small boards.
sizes = {(r, c): (count_reachable(r, c), factorial(r * c)) for r, c in SMALL}

save_table({"blank": b, "tile": t, "change_in_parity": d} for (b, t), d in changes.items())
save_table(({"board": b, "reachable": n, "all": a} for b, (n, a) in sizes.items()), "search")
save_values(
    slides=len(changes),
    share_ruled_out=common(Fraction(count, sum(counts)) for count in counts),
    range="boards of " + ", ".join(f"{r}×{c}" for r, c in SMALL),
    share_unreached=common(1 - Fraction(*size) for size in sizes.values()),
)
