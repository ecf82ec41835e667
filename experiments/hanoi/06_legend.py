"""ブラフマーの塔: the moves for the legend's tower, and how many years they take."""

from fractions import Fraction

from claimdiff.experiment import save_table, save_values

DISKS, SECONDS_A_MOVE = 64, 1  # inputs
DAYS = {"julian": "365.25", "gregorian": "365.2425", "common": "365"}

# The largest disk must move, and before and after that the others must stand on a single peg.
# So each further disk takes at least twice as many moves and one more; the recursion takes that.
moves = 0
for _ in range(DISKS):
    moves = 2 * moves + 1

years = {name: round(moves * SECONDS_A_MOVE / (Fraction(d) * 86400)) for name, d in DAYS.items()}

save_table({"year": name, "days": DAYS[name], "years": years[name]} for name in DAYS)
save_values(disks=DISKS, seconds_a_move=SECONDS_A_MOVE, moves=moves, years=years)
