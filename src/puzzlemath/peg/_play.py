"""Replaying jumps one at a time. It uses plain sets, and nothing that a search uses."""

from collections.abc import Iterable

from puzzlemath.peg._board import Board, Hole, Jump, Position


class IllegalJump(ValueError):
    """Jump number `step`, counted from 1, cannot be made in `position`."""

    def __init__(self, step: int, jump: Jump, reason: str, position: Position) -> None:
        super().__init__(f"jump {step}, from {jump.start} to {jump.to}, is illegal: {reason}")
        self.step, self.jump, self.reason, self.position = step, jump, reason, position


def play(board: Board, start: Position, jumps: Iterable[Jump]) -> list[Position]:
    """The start, then the position after each jump. Raises `IllegalJump` at the first bad one."""
    positions = [start]
    for step, jump in enumerate(jumps, 1):
        pegs = positions[-1]
        if reason := _fault(board, pegs, jump):
            raise IllegalJump(step, jump, reason, pegs)
        positions.append(pegs - {jump.start, jump.over} | {jump.to})
    return positions


def as_moves(jumps: Iterable[Jump]) -> list[list[Hole]]:
    """Runs of jumps by one peg, each as the holes that the peg stands in."""
    moves: list[list[Hole]] = []
    for jump in jumps:
        if not moves or moves[-1][-1] != jump.start:
            moves.append([jump.start])
        moves[-1].append(jump.to)
    return moves


def _fault(board: Board, pegs: Position, jump: Jump) -> str | None:
    (x0, y0), (x1, y1), (x2, y2) = jump
    if (x1 - x0, y1 - y0) != (x2 - x1, y2 - y1) or (x1 - x0, y1 - y0) not in board.directions:
        return "it does not pass straight over one neighbouring hole"
    if any(hole not in board.index for hole in jump):
        return "it leaves the board"
    if jump.start not in pegs:
        return "there is no peg to move"
    if jump.over not in pegs:
        return "there is no peg to jump over"
    if jump.to in pegs:
        return "the landing hole is not empty"
    return None
