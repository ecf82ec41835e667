"""Checking a written solution, in whichever notation it turns out to be."""

import re
from dataclasses import dataclass

from puzzlemath.peg._board import Hole, Jump, Position
from puzzlemath.peg._draw import strip_svg
from puzzlemath.peg._names import NOTATIONS, hole_name, hole_names, read_hole
from puzzlemath.peg._notation import Reading, readings, split_title
from puzzlemath.peg._play import IllegalJump, as_moves, play
from puzzlemath.peg._printed import from_json, read_header
from puzzlemath.peg._puzzle import Puzzle
from puzzlemath.peg._text import Unreadable, check_size, normalise


@dataclass(frozen=True)
class Replay:
    """`jumps` are those that were made: all of them, or those before the `illegal` one."""

    puzzle: Puzzle
    notation: str
    jumps: tuple[Jump, ...]
    pegs: Position
    illegal: IllegalJump | None = None
    finish: Hole | None = None
    title: str = ""

    @property
    def legal(self) -> bool:
        return self.illegal is None

    @property
    def ok(self) -> bool:
        """Every jump is legal and, if a finish was asked for, one peg is left there."""
        return self.legal and (self.finish is None or self.pegs == {self.finish})

    @property
    def moves(self) -> int:
        return len(as_moves(self.jumps))

    @property
    def left(self) -> list[str]:
        return hole_names(self.puzzle.board, self.pegs)

    def _repr_svg_(self) -> str:
        return strip_svg(self.puzzle.board, self.puzzle.start, self.jumps)


def named_puzzle(text: str) -> Puzzle | None:
    """The puzzle that the output of `solve` names."""
    return read_header(from_json(normalise(text)))


def replay(
    text: str,
    puzzle: Puzzle | None = None,
    finish: str | Hole | None = None,
    *,
    notation: str | None = None,
) -> Replay:
    """Read a solution and play it. Raises `Unreadable` rather than guess or skip anything.

    Without `puzzle`, it is the one that the text names, or else the English board from the centre.
    """
    check_size(len(text))
    if notation is not None and notation not in NOTATIONS:
        raise Unreadable(f"no notation is called {notation!r}; there are {', '.join(NOTATIONS)}")
    text = from_json(normalise(text))
    puzzle = puzzle or read_header(text) or Puzzle.named()
    board = puzzle.board
    end = None if finish is None else read_hole(board, finish)
    body, title = split_title(text, board)
    if not body.strip() and not (len(puzzle.start) == 1 and re.search("(?m)^# Solved", text)):
        raise Unreadable("there is no jump in it")

    def played(reading: Reading) -> Replay:
        jumps, illegal = reading.jumps, None
        try:
            pegs = play(board, puzzle.start, jumps)[-1]
        except IllegalJump as error:
            jumps, pegs, illegal = jumps[: error.step - 1], error.position, error
        return Replay(puzzle, reading.notation, jumps, pegs, illegal, end, " / ".join(title))

    found = [
        it for name in ([notation] if notation else NOTATIONS) for it in readings(body, board, name)
    ]
    whole = [played(it) for it in found if not it.fault and (it.jumps or not body.strip())]
    if legal := [it for it in whole if it.legal]:
        _require_one_outcome(legal)
        return legal[0]

    # Nothing works. The writer meant the reading in which most steps have the shape of a jump.
    shapes = set(board.jumps)

    def fit(reading: Reading) -> tuple[int, bool, int, int]:
        shaped = sum(jump in shapes for jump in reading.jumps)
        return shaped, not reading.fault, len(played(reading).jumps), len(reading.jumps)

    best = max(found, key=fit)
    if best.fault or not best.jumps:
        raise Unreadable(f"{best.fault or 'there is no jump in it'} (read as {best.notation})")
    return played(best)


def _require_one_outcome(legal: list[Replay]) -> None:
    distinct = list({it.pegs: it for it in reversed(legal)}.values())[::-1]
    if len(distinct) == 1:
        return
    everywhere = frozenset.intersection(*(it.pegs for it in distinct))
    options = [
        f"{it.notation} ({NOTATIONS[it.notation].meaning}) leaves "
        + ", ".join(hole_name(it.puzzle.board, hole) for hole in sorted(it.pegs - everywhere))
        for it in distinct
    ]
    raise Unreadable(
        f"it can be read in {len(distinct)} ways that leave different pegs: {'; '.join(options)}. "
        "Choose one with --notation, and join the holes of a jump with an arrow."
    )
