"""必勝のためのとり方: the sample game. The second player's moves are given, the first's found."""

from claimdiff.experiment import require, save_table, save_values
from puzzlemath.nim import Move, take, winning_moves

A, B, C = range(3)
START = (3, 4, 5)
SECOND_PLAYER = [Move(C, 2), Move(C, 1), Move(B, 2)]

heaps, game = START, []
while any(heaps):
    if len(game) % 2 == 0:
        require(len(winning_moves(heaps)) == 1, f"{heaps} has not exactly one winning move")
        [move] = winning_moves(heaps)
    else:
        move = SECOND_PLAYER[len(game) // 2]
    heaps = take(heaps, move)  # raises at an illegal move
    game.append({"heap": "ABC"[move.heap], "take": move.stones, "leaves": heaps})

save_table({"move": k, **step} for k, step in enumerate(game, 1))
save_values(
    **{f"move_{k}": step for k, step in enumerate(game[:-1], 1)},
    last_move={"heap": game[-1]["heap"], "winner": "first" if len(game) % 2 else "second"},
)
