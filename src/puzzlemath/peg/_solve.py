"""Solving a puzzle. Solved, impossible and unknown are kept apart, each with its evidence."""

import time
from dataclasses import dataclass
from typing import Literal

from puzzlemath.peg._beam import beam_search
from puzzlemath.peg._board import Hole, Jump
from puzzlemath.peg._draw import strip_svg
from puzzlemath.peg._limits import LimitReached, Progress, silent
from puzzlemath.peg._names import hole_name, read_hole
from puzzlemath.peg._play import as_moves, play
from puzzlemath.peg._printed import header
from puzzlemath.peg._puzzle import Puzzle

TIME_LIMIT = 120.0
# Beams are tried before the census engine. The widest are for boards that it has no room for.
_NARROW, _MIDDLING, _WIDE = 300, 3000, (20_000, 100_000)


@dataclass(frozen=True)
class Answer:
    """It prints in a form that `replay` reads, and a notebook shows it as a strip of boards."""

    puzzle: Puzzle
    outcome: Literal["solved", "impossible", "unknown"]
    reason: str
    jumps: tuple[Jump, ...] = ()

    @property
    def moves(self) -> int | None:
        return len(as_moves(self.jumps)) if self.outcome == "solved" else None

    def __str__(self) -> str:
        board = self.puzzle.board
        moves = ("-".join(hole_name(board, hole) for hole in m) for m in as_moves(self.jumps))
        return "\n".join([f"# {self.outcome.title()}. {self.reason}", *header(self.puzzle), *moves])

    def _repr_svg_(self) -> str | None:
        solved = self.outcome == "solved"
        return strip_svg(self.puzzle.board, self.puzzle.start, self.jumps) if solved else None


def solve(
    puzzle: Puzzle,
    finish: str | Hole | None = None,
    *,
    shortest: bool = False,
    time_limit: float = TIME_LIMIT,
    progress: Progress = silent,
) -> Answer:
    """Leave one peg: in `finish`, or by default anywhere. `shortest` proves the moves fewest."""
    end = None if finish is None else read_hole(puzzle.board, finish)
    deadline = time.monotonic() + time_limit

    def watched(stage: str, done: float) -> None:
        if time.monotonic() >= deadline:
            raise LimitReached(f"the time limit of {time_limit:g} s was reached")
        progress(stage, done)

    try:
        jumps = _search(puzzle, end, shortest, watched)
    except LimitReached as limit:
        return Answer(puzzle, "unknown", f"Gave up: {limit}. That does not mean there is none.")
    if isinstance(jumps, str):
        return Answer(puzzle, "impossible", jumps)

    left = play(puzzle.board, puzzle.start, jumps)[-1]
    if len(left) != 1 or (end and left != {end}):
        raise AssertionError("a search returned jumps that are no solution")
    least = ", and a complete search shows that no solution has fewer moves" if shortest else ""
    reason = (
        f"{len(jumps)} jumps in {len(as_moves(jumps))} moves leave one peg in "
        f"{hole_name(puzzle.board, min(left))}. They were replayed and checked{least}."
    )
    return Answer(puzzle, "solved", reason, jumps)


def _search(
    puzzle: Puzzle, end: Hole | None, shortest: bool, progress: Progress
) -> tuple[Jump, ...] | str:
    """A solution, or the reason that there is none. The cheap ways come first."""
    board, start = puzzle.board, puzzle.start
    where = "anywhere" if end is None else f"in {hole_name(board, end)}"
    exhausted = f"An exhaustive search of every reachable position found no lone peg {where}."

    def beam(width: int) -> tuple[Jump, ...] | str | None:
        stage = f"searching {width} positions a level"
        found = beam_search(board, start, end, width, lambda done: progress(stage, done))
        return exhausted if found.jumps is None and found.complete else found.jumps

    first = beam(_NARROW)
    if isinstance(first, tuple) and not (shortest and first):
        return first

    # These load galois and numba, which takes a second.
    from puzzlemath.peg._obstruction import obstruction
    from puzzlemath.peg.census._paths import any_solution, shortest_solution

    if not isinstance(first, tuple):
        if reason := obstruction(board, start, end) or first:
            return reason
        if not shortest and (second := beam(_MIDDLING)):
            return second
    try:
        if shortest:
            return shortest_solution(board, start, end, progress=progress) or exhausted
        return any_solution(board, start, end, progress) or exhausted
    except LimitReached as no_room:
        progress("searching", 0)  # If it was the time that ran out, this says so.
        if shortest:
            raise
        for width in _WIDE:
            if found := beam(width):
                return found
        raise LimitReached(f"a beam of {_WIDE[-1]} positions found nothing; {no_room}") from None
