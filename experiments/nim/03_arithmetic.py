"""必勝の手番 and 必勝のためのとり方: each line of the worked example, and the wording of XOR."""

from functools import reduce
from itertools import product

from claimdiff.experiment import for_all, save_table, save_values
from puzzlemath.nim import minimax_wins, nim_sum, take, winning_moves

HEAPS = (3, 4, 5)  # an input
s = nim_sum(HEAPS)
lines = {name: [h, s, nim_sum([h, s])] for name, h in zip("ABC", HEAPS, strict=True)}
[move] = winning_moves(HEAPS)
after = take(HEAPS, move)


def as_worded(*digits: int) -> int:
    """0 if the digits are the same, 1 if they differ."""
    return int(len(set(digits)) > 1)


pairs, triples = (list(product((0, 1), repeat=n)) for n in (2, 3))

save_table({"heap": name, "size": h, "nim_sum": s, "added": r} for name, (h, s, r) in lines.items())
save_values(
    heaps=HEAPS,
    binary=[format(h, "03b") for h in HEAPS],
    column={"heaps": HEAPS, "sum": s},
    winner="first" if minimax_wins(HEAPS) else "second",
    lines=lines,
    ordinary_sums={name: [h, s, h + s] for name, (h, s, _) in lines.items()},
    shrinking=[name for name, (h, _, added) in lines.items() if added < h],
    stones_to_take=move.stones,
    after={"heaps": after, "sum": nim_sum(after)},
    two_digits=for_all(pairs, lambda digits: as_worded(*digits) == nim_sum(digits)),
    whole_column=for_all(triples, lambda digits: as_worded(*digits) == nim_sum(digits)),
    two_at_a_time=for_all(triples, lambda digits: reduce(as_worded, digits) == nim_sum(digits)),
)
