"""The fewest moves on any number of pegs: by search, and by the Frame-Stewart recurrence."""

from itertools import count

import numpy as np

MAX_STATES = 50_000_000


def fewest_moves(disks: int, pegs: int = 3) -> int:
    """From the first peg to the last, by breadth-first search over all legal moves."""
    if disks < 0 or pegs < 3 or pegs ** min(disks, 99) > MAX_STATES:
        raise ValueError(
            f"The search needs 3 or more pegs and at most {MAX_STATES} states, "
            f"not {disks} disks on {pegs} pegs."
        )
    # A state is a bit mask of disks for each peg, so a peg's top disk is its lowest bit. Its code
    # has a digit in base `pegs` for each disk. A floor under every peg stands in for "empty".
    floor = 1 << disks
    bits = np.arange(2 * floor)[:, None] >> np.arange(disks) & 1
    digits = bits @ pegs ** np.arange(disks)
    masks = np.array([[2 * floor - 1] + [floor] * (pegs - 1)])
    codes = np.zeros(1, np.int64)
    distance = np.full(pegs**disks, -1, np.int32)
    for level in count():
        distance[codes] = level
        # Exchanging the first and last pegs exchanges start and goal. So a state is as far from
        # the goal as its mirror image is from the start, and the search can stop halfway.
        to_goal = distance[codes + (pegs - 1) * (digits[masks[:, 0]] - digits[masks[:, -1]])]
        if to_goal.max() >= 0:
            break
        top = masks & -masks
        state, source, target = np.nonzero(top[:, :, None] < top[:, None, :])
        disk = top[state, source]
        reached = codes[state] + (target - source) * digits[disk]
        new = np.flatnonzero(distance[reached] < 0)
        codes, first = np.unique(reached[new], return_index=True)
        new, rows = new[first], np.arange(len(codes))
        masks = masks[state[new]]
        masks[rows, source[new]] ^= disk[new]
        masks[rows, target[new]] ^= disk[new]
    return level + int(to_goal[to_goal >= 0].min())


def frame_stewart(disks: int, pegs: int) -> int:
    """Park k disks using every peg, move the rest with one peg fewer, bring the k back; best k."""
    if disks < 0 or pegs < 3:
        raise ValueError(f"Cannot move {disks} disks on {pegs} pegs: 3 or more are needed.")
    best = [0]
    for _ in range(disks):
        best.append(2 * best[-1] + 1)
    for _ in range(pegs - 3):
        fewer, best = best, [0]
        for n in range(1, disks + 1):
            best.append(min(2 * best[k] + fewer[n - k] for k in range(n)))
    return best[disks]
