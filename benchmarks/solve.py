"""`pegsol solve` on every English problem and the French ones, against `make verify`."""

import time

from _timing import MAKE_VERIFY, PEGSOL, compare, measure, target

from puzzlemath.peg import ENGLISH, FRENCH, Puzzle, hole_name, solve

# Every problem is timed in this process. The slowest of each outcome then runs as a command.
slowest, counts = {}, {}
starts = [(ENGLISH, hole_name(ENGLISH, hole)) for hole in ENGLISH.holes]
for board, vacancy in starts + [(FRENCH, name) for name in ("c1", "d2", "d3")]:
    for finish in (None, *board.holes):
        began = time.perf_counter()
        kind = board.name, solve(Puzzle.named(board.name, vacancy), finish).outcome
        flags = ["--board", board.name, "--vacate", vacancy]
        flags += ["--finish", hole_name(board, finish)] if finish else []
        slowest[kind] = max(slowest.get(kind, (0, [])), (time.perf_counter() - began, flags))
        counts[kind] = counts.get(kind, 0) + 1

verify = compare({"make verify": MAKE_VERIFY}, rounds=3)["make verify"]
print(f"make verify: {verify.seconds:.2f} s")
for kind, (_, flags) in slowest.items():
    cost = measure([*PEGSOL, "solve", *flags], codes=(0, 1))
    print(f"slowest of {counts[kind]} {' '.join(kind)}: {cost.seconds:.2f} s")
    target("against make verify", cost.seconds / verify.seconds, at_most=2)

measure([*PEGSOL, "solve", "--board", "triangle", "--shortest"])  # compiles, if need be
for flags in (["--finish", "d4"], ["--vacate", "c3"]):
    cost = measure([*PEGSOL, "solve", "--shortest", *flags])
    print(f"solve --shortest {' '.join(flags)}: {cost.seconds:.2f} s, {cost.megabytes:.0f} MB")
