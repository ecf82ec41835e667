"""計算 2.1: in random trials, A and B are the same before and after a jump."""

from fractions import Fraction
from itertools import islice
from math import comb

from claimdiff.experiment import require, save_table, save_values
from puzzlemath.peg import ENGLISH as BOARD
from puzzlemath.peg import count_stuck, random_trials
from puzzlemath.peg.sums import OMEGA, sums, weights

TRIALS = 1998  # an input, taken from the paper
SEED = 925  # the paper's number; no other seed was tried
DRAWS = 2000  # our guess at what the author drew

trials = list(islice(random_trials(BOARD, SEED), TRIALS))
before = sums(BOARD, (trial.before for trial in trials))
after = sums(BOARD, (trial.after for trial in trials))

# Control: the same trials must notice a wrong weight in a single hole.
wrong = weights(BOARD)
wrong[0, BOARD.index[0, 0]] *= OMEGA
wrong_before = sums(BOARD, (trial.before for trial in trials), wrong)
wrong_after = sums(BOARD, (trial.after for trial in trials), wrong)
caught = sum(b != a for b, a in zip(wrong_before, wrong_after, strict=True))
require(caught > 0, "the trials did not catch a wrong weight")

# A position with no jump cannot be a trial. How often would DRAWS draws leave just TRIALS?
stuck = count_stuck(BOARD)
p = Fraction(stuck, 2 ** len(BOARD.holes))
chance = comb(DRAWS, TRIALS) * (1 - p) ** TRIALS * p ** (DRAWS - TRIALS)

save_table(
    {"draw": t.draw, "position": "".join(".o"[hole in t.before] for hole in BOARD.holes),
     "from": t.jump.start, "to": t.jump.to,
     "A_before": b[0], "B_before": b[1], "A_after": a[0], "B_after": a[1]}
    for t, b, a in zip(trials, before, after, strict=True)
)  # fmt: skip
save_values(
    seed=SEED,
    draws=trials[-1].draw,
    trials=len(trials),
    differences=sum(b != a for b, a in zip(before, after, strict=True)),
    jumps_tried=len({trial.jump for trial in trials}),
    differences_with_wrong_weight=caught,
    positions_without_jump=stuck,
    chance_of_trial_count=f"{float(chance):.1%}",
)
