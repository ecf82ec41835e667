"""2進数による解析: where every disk stands after n moves, read off the binary digits of n."""

from _range import DISKS, RANGE, TABLED

from claimdiff.experiment import for_all, save_table, save_values
from puzzlemath.hanoi import play, solve

states = {disks: play(disks, solve(disks)) for disks in DISKS}
cases = [{"disks": disks, "n": n} for disks in DISKS for n in range(2**disks)]


def by_the_rule(disks: int, n: int, padded: bool = True, from_largest: bool = True) -> tuple:
    digits = format(n, f"0{disks}b" if padded else "b")
    pegs = [2 if digits[0] == "1" else 0]  # the largest disk has moved, or has not
    for i in range(1, len(digits)):
        odd = (i + 1 if from_largest else len(digits) - i) % 2 == 1
        to_the_right = odd == (digits[i] == "0")
        shift = 0 if digits[i] == digits[i - 1] else 1 if to_the_right else -1
        pegs.append((pegs[-1] + shift) % 3)
    return tuple(reversed(pegs))


def check(**reading: bool) -> dict:
    return for_all(cases, lambda c: by_the_rule(**c, **reading) == states[c["disks"]][c["n"]])


save_table(
    {**case, "by_the_rule": by_the_rule(**case), "played": states[case["disks"]][case["n"]]}
    for case in cases
    if case["disks"] <= TABLED
)
save_values(
    range=RANGE,
    position=check(),
    unpadded=check(padded=False),
    from_smallest=check(from_largest=False),
)
