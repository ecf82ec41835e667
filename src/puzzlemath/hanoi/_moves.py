"""The rules on three pegs, and two ways to solve the puzzle."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

State = tuple[int, ...]
"""The peg of each disk, the smallest disk first."""


class Move(NamedTuple):
    disk: int
    source: int
    target: int


def tops(state: State) -> list[int | None]:
    """The top disk of each peg, or None where the peg is empty."""
    return [state.index(peg) + 1 if peg in state else None for peg in range(3)]


def legal_moves(state: State) -> list[Move]:
    """A top disk may go to an empty peg, or onto a larger disk."""
    return list(_moves_between(*tops(state)))


@lru_cache(maxsize=4096)
def _moves_between(*top: int | None) -> tuple[Move, ...]:
    return tuple(
        Move(disk, source, target)
        for source, disk in enumerate(top)
        for target, under in enumerate(top)
        if disk and (under is None or under > disk)
    )


def play(disks: int, moves: Iterable[Move]) -> list[State]:
    """The tower on peg 0, then the state after each move. An illegal move is a ValueError."""
    states = [(0,) * disks]
    for step, move in enumerate(moves, 1):
        if move not in legal_moves(states[-1]):
            raise ValueError(f"Move {step}, {move}, is illegal in {states[-1]}.")
        states.append(_after(states[-1], move))
    return states


def solve(disks: int, source: int = 0, target: int = 2) -> list[Move]:
    """The recursion: the rest to the spare peg, the largest disk across, the rest on top of it."""
    if disks < 0 or source == target or not {source, target} <= {0, 1, 2}:
        raise ValueError(f"Cannot move {disks} disks from peg {source} to peg {target}.")
    if disks == 0:
        return []
    spare = 3 - source - target
    largest = Move(disks, source, target)
    return [*solve(disks - 1, source, spare), largest, *solve(disks - 1, spare, target)]


def alternate(disks: int, turn: int) -> list[Move]:
    """Move the smallest disk `turn` pegs on, then another disk, until no other disk can move."""
    if disks < 1 or turn % 3 == 0:
        raise ValueError(f"Cannot move the smallest of {disks} disks by {turn} pegs.")
    state, moves = (0,) * disks, []
    while True:
        moves.append(Move(1, state[0], (state[0] + turn) % 3))
        state = _after(state, moves[-1])
        others = [move for move in legal_moves(state) if move.disk > 1]
        if not others:
            return moves
        moves.append(others[0])
        state = _after(state, moves[-1])


def _after(state: State, move: Move) -> State:
    return (*state[: move.disk - 1], move.target, *state[move.disk :])
