"""実用的な解法: the remark that no general minimum is known for four or more pegs."""

from claimdiff.experiment import for_all, save_table, save_values
from puzzlemath.hanoi import fewest_moves, frame_stewart

MOST_DISKS = {4: 10, 5: 8}  # by pegs

rows = [
    {"pegs": p, "disks": n, "search": fewest_moves(n, p), "frame_stewart": frame_stewart(n, p)}
    for p, most in MOST_DISKS.items()
    for n in range(1, most + 1)
]


def formula_fits(pegs: int) -> dict:
    found = (row for row in rows if row["pegs"] == pegs)
    return for_all(found, lambda row: row["search"] == row["frame_stewart"])


save_table(rows)
save_values(
    range=", ".join(f"{p} pegs with up to {most} disks" for p, most in MOST_DISKS.items()),
    no_known_formula=for_all(
        ({"pegs": p} for p in MOST_DISKS), lambda case: not formula_fits(**case)["holds"]
    ),
    four_pegs=formula_fits(4),
    fewest_on_four=[row["search"] for row in rows if row["pegs"] == 4],
)
