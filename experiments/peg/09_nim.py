"""射程, citing 論文602: carry-free addition decides who wins at Nim."""

from claimdiff.experiment import for_all, save_table, save_values
from puzzlemath.nim import minimax_wins, nim_sum, positions

HEAPS, LARGEST = 4, 7
cases = positions(HEAPS, LARGEST)

save_table({"heaps": h, "nim_sum": nim_sum(h), "mover_wins": minimax_wins(h)} for h in cases)
save_values(
    range=f"up to {HEAPS} heaps of up to {LARGEST} stones",
    theorem=for_all(cases, lambda heaps: minimax_wins(heaps) == (nim_sum(heaps) != 0)),
)
