"""Check 06_replays.csv with the standard library alone: python check_replays.py FILE"""

import csv
import sys

COLUMNS = "target_x,target_y,step,from_x,from_y,over_x,over_y,to_x,to_y"
HOLES = {(x, y) for x in range(-3, 4) for y in range(-3, 4) if abs(x) <= 1 or abs(y) <= 1}
TARGETS = [(0, 0), (3, 0), (-3, 0), (0, 3), (0, -3)]  # what the file must prove


def need(condition: bool, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def check(lines: list[str]) -> str:
    rows = csv.reader(lines)
    need(",".join(next(rows, [])) == COLUMNS, f"line 1 must be {COLUMNS}")
    games = {target: HOLES - {(0, 0)} for target in TARGETS}
    for row in filter(any, rows):
        line = f"line {rows.line_num}"
        need(len(row) == 9 and all(c.removeprefix("-").isdecimal() for c in row),
             f"{line}: not nine integers")  # fmt: skip
        tx, ty, step, ax, ay, bx, by, cx, cy = map(int, row)
        need((tx, ty) in games, f"{line}: {tx, ty} is not one of the targets")
        pegs, a, b, c = games[tx, ty], (ax, ay), (bx, by), (cx, cy)
        need(step == len(HOLES) - len(pegs), f"{line}: step {step} is out of order")
        need(abs(bx - ax) + abs(by - ay) == 1 and c == (2 * bx - ax, 2 * by - ay),
             f"{line}: not a straight jump over a neighbour")  # fmt: skip
        need(a in pegs and b in pegs and c in HOLES - pegs, f"{line}: illegal jump {a} to {c}")
        games[tx, ty] = pegs - {a, b} | {c}
    for target, pegs in games.items():
        need(pegs == {target}, f"the game for {target} ends with pegs in {sorted(pegs)}")
    return f"{len(games)} games of {len(HOLES) - 2} legal jumps, each ending on its target alone"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        with open(sys.argv[1], encoding="utf-8-sig", newline="") as file:
            print(check(list(file)))
    except (OSError, ValueError, csv.Error) as fault:
        sys.exit(f"{sys.argv[1]}: {fault}")
