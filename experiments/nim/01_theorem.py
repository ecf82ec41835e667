"""必勝の手番 and 必勝のためのとり方: the nim-sum decides the game, and names the winning moves."""

from claimdiff.experiment import for_all, save_table, save_values
from puzzlemath.nim import minimax_wins, moves, nim_sum, positions, take, winning_moves

BOUNDS = [(3, 24), (4, 15), (6, 7)]  # heaps, and stones in a heap
cases = list(dict.fromkeys(heaps for bound in BOUNDS for heaps in positions(*bound)))


def moves_to_zero(heaps: tuple[int, ...]) -> list:
    return [move for move in moves(heaps) if nim_sum(take(heaps, move)) == 0]


save_table({"heaps": h, "nim_sum": nim_sum(h), "mover_wins": minimax_wins(h)} for h in cases)
save_values(
    range=", ".join(f"{heaps} heaps of up to {stones}" for heaps, stones in BOUNDS),
    theorem=for_all(cases, lambda heaps: minimax_wins(heaps) == (nim_sum(heaps) != 0)),
    winning_moves=for_all(cases, lambda heaps: winning_moves(heaps) == moves_to_zero(heaps)),
)
