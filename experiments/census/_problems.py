"""A problem is a vacancy and a finish. Scripts 04 and 06 tabulate them alike."""

from puzzlemath.peg import Board, hole_name
from puzzlemath.peg.census import allowed_finishes, reachable


def problems(board: Board) -> tuple[set, set]:
    """The problems that the invariants allow, and those that a complete search solves."""
    starts = {hole: board.vacate(hole) for hole in board.holes}
    allowed = {(v, f) for v, start in starts.items() for f in allowed_finishes(board, start)}
    solved = {(v, f) for v, start in starts.items() for f in reachable(board, start).lone_pegs()}
    return allowed, solved


def by_rows(pair: tuple) -> list:
    return [(-y, x) for x, y in pair]


def up_to_symmetry(board: Board, pairs: set) -> list:
    orbits = ([(g[v], g[f]) for g in board.symmetries] for v, f in pairs)
    return sorted({min(orbit, key=by_rows) for orbit in orbits}, key=by_rows)


def rows(board: Board, allowed: set, solved: set) -> list[dict]:
    return [
        {"vacancy": hole_name(board, v), "finish": hole_name(board, f),
         "allowed": (v, f) in allowed, "reached": (v, f) in solved}
        for v, f in sorted(allowed | solved, key=by_rows)
    ]  # fmt: skip
