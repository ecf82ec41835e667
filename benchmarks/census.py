"""The census against another enumerator, in one run.

--peer is a command that enumerates the English board from the centre on two threads. Without
one, the engine is compared with the plain enumerator, on a board that the plain one can finish.
"""

import argparse
import shlex
import statistics
import time
from collections.abc import Callable
from tempfile import TemporaryDirectory

from _timing import CLAIMDIFF, PEGSOL, Cost, compare, measure, show, target

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--peer", type=shlex.split)
peer = parser.parse_args().peer


def seconds(work: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


CENSUS, COUNT = [*PEGSOL, "census"], [*PEGSOL, "count", "--finish", "d4"]
for name, command in {"census": CENSUS, "count": COUNT}.items():
    with TemporaryDirectory() as empty:
        show(f"pegsol {name}, first run, compiling", measure(command, {"NUMBA_CACHE_DIR": empty}))
measure([*PEGSOL, "count", "--board", "triangle"])  # fills the real cache

commands = {"peer": peer} if peer else {}
costs = compare(commands | {"pegsol census": CENSUS, "pegsol count": COUNT}, rounds=3)
costs["French census"] = measure([*CENSUS, "--board", "french", "--vacate", "d3"])
costs["whole study"] = measure([*CLAIMDIFF, "verify", "census"])
for name, cost in costs.items():
    show(name, cost)

# Imported last, because a child's peak memory starts from that of the process that forks it.
from puzzlemath.peg import ENGLISH, Board  # noqa: E402
from puzzlemath.peg.census import plain_levels, reachable  # noqa: E402

english = seconds(lambda: reachable(ENGLISH, ENGLISH.vacate((0, 0))).levels, rounds=7)
print(f"{'English census, in process':<46}{english:8.2f} s")
target("pegsol census, MB", costs["pegsol census"].megabytes, at_most=300)
target("French census, MB", costs["French census"].megabytes, at_most=2000)
if peer:
    theirs: Cost = costs["peer"]
    target("peer / in process", theirs.seconds / english, at_least=15)
    target("peer / pegsol census", theirs.seconds / costs["pegsol census"].seconds, at_least=5)
    for name, most in {"pegsol count": 0.5, "French census": 5, "whole study": 15}.items():
        target(f"{name} / peer", costs[name].seconds / theirs.seconds, at_most=most)
else:
    board = Board("5 by 5", tuple((x, y) for x in range(5) for y in range(5)))
    start = board.vacate((0, 2))
    plain = seconds(lambda: list(map(len, plain_levels(board, start))), rounds=1)
    fast = seconds(lambda: reachable(board, start).levels, rounds=7)
    print(f"No peer. On 5 by 5: plain {plain:.2f} s, engine {fast:.3f} s, ratio {plain / fast:.0f}")
