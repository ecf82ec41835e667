"""計算 3.1 and 観察 3.2: the share of states with the start's sums; not all are reachable."""

from fractions import Fraction

from claimdiff.experiment import save_table, save_values
from puzzlemath.peg import ENGLISH as BOARD
from puzzlemath.peg.sums import binary_digits, count_by_sums, rank, sums, weights

START = BOARD.vacate((0, 0))
[start_sums] = sums(BOARD, [START])

# (A, B) is linear over GF(2), so each value that it takes is taken by 1 / 2^rank of the states.
matrix = binary_digits(weights(BOARD))
# The same share again, by counting.
counts = count_by_sums(BOARD)
states = sum(counts.values())

# Every jump removes a peg, so no other position with as many pegs as the start is reachable.
others = {hole: BOARD.vacate(hole) for hole in BOARD.holes if BOARD.vacate(hole) != START}
matching = zip(others, sums(BOARD, others.values()), strict=True)
witnesses = [hole for hole, AB in matching if start_sums == AB and len(others[hole]) >= len(START)]

save_table(
    {"x": x, "y": y, "A_w": a1, "A_1": a0, "B_w": b1, "B_1": b0}
    for (x, y), (a1, a0, b1, b0) in zip(BOARD.holes, matrix.T.tolist(), strict=True)
)
save_table(({"A": A, "B": B, "states": n} for (A, B), n in counts.items()), "counts")
save_values(
    binary_digits=len(matrix),
    rank=rank(matrix),
    rank_over_gf4=rank(weights(BOARD)),
    states=states,
    share_from_rank=Fraction(1, 2 ** rank(matrix)),
    share_by_counting=Fraction(counts[start_sums], states),
    matching_but_unreachable=bool(witnesses),
    witness_vacancies=witnesses,
)
