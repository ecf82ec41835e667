"""グレイコードによる解法: the bit that changes names the disk, and parity gives its destination."""

from _range import DISKS, RANGE, TABLED

from claimdiff.experiment import for_all, save_table, save_values
from puzzlemath.hanoi import legal_moves, play, solve, tops

moves = {disks: solve(disks) for disks in DISKS}
states = {disks: play(disks, moves[disks]) for disks in DISKS}
cases = [{"disks": disks, "n": n} for disks in DISKS for n in range(1, 2**disks)]


def changed_bit(n: int) -> int:
    """Counted from 1, between n − 1 and n in the reflected code."""
    return ((n ^ n >> 1) ^ (n - 1 ^ (n - 1) >> 1)).bit_length()


def unlike_parities_touch(disks: int, n: int) -> bool:
    """Only the disk just moved has a new neighbour, and at the start all is in order."""
    disk, _, target = moves[disks][n - 1]
    under = tops(states[disks][n - 1])[target]
    return under is None or under % 2 != disk % 2


def parity_fixes_the_peg(disks: int, n: int, bases: bool) -> bool:
    state, move = states[disks][n - 1], moves[disks][n - 1]
    under = [top or (disks + 1 + peg if bases else None) for peg, top in enumerate(tops(state))]
    own = [m for m in legal_moves(state) if m.disk == move.disk]
    return [m for m in own if not under[m.target] or under[m.target] % 2 != m.disk % 2] == [move]


def disk(disks: int, n: int) -> int:
    return moves[disks][n - 1].disk


save_table(
    {**c, "bit": changed_bit(c["n"]), "disk": disk(**c)} for c in cases if c["disks"] <= TABLED
)
save_values(
    range=RANGE,
    gray=for_all(cases, lambda c: changed_bit(c["n"]) == disk(**c)),
    mirrored_gray=for_all(cases, lambda c: c["disks"] + 1 - changed_bit(c["n"]) == disk(**c)),
    parities=for_all(cases, lambda c: unlike_parities_touch(**c)),
    with_bases=for_all(cases, lambda c: parity_fixes_the_peg(**c, bases=True)),
    without_bases=for_all(cases, lambda c: parity_fixes_the_peg(**c, bases=False)),
)
