"""Boards drawn in text: reading them as people draw them, and drawing our own."""

import re
from math import gcd

from puzzlemath.peg._board import NAMED, SQUARE, TRIANGULAR, Board, Hole, Position
from puzzlemath.peg._text import Unreadable, check_size, normalise

MAX_HOLES, MAX_SIDE = 200, 26

# Peg, then empty hole. A dot that is neither lies off the board.
_PAIRS = ["o.", "*.", "*o", "xo", "x.", "+.", "+-", "po", "10", "●○", "·o"]
_OFF = "#"
_LOOK_ALIKES = str.maketrans("・•◯〇", "··○○")

Cells = dict[tuple[int, int], str]  # by column and row


def draw(board: Board, pegs: Position) -> str:
    """`o` for a peg, `.` for an empty hole, and a space for neither."""
    columns = {(x, y): 2 * x + y * board.triangular for x, y in board.holes}
    left, ys = min(columns.values()), [y for _, y in board.holes]
    lines = []
    for y in range(max(ys), min(ys) - 1, -1):
        row = {c - left: ".o"[hole in pegs] for hole, c in columns.items() if hole[1] == y}
        lines.append("".join(row.get(c, " ") for c in range(max(row, default=-1) + 1)))
    return "\n".join(lines)


def read_diagram(text: str, symbols: str | None = None) -> tuple[Board, Position]:
    """`symbols` is the peg's, the empty hole's, and any that mean neither; by default, inferred."""
    check_size(len(text))
    if symbols is not None:
        symbols = _plain(symbols)
        if len(set(symbols)) != len(symbols) or len(symbols) < 2 or " " in symbols:
            raise Unreadable(
                "--symbols takes the peg's symbol, the empty hole's, and any for neither"
            )
    cells = _cells(_plain(text), symbols or "".join(_PAIRS))
    peg, empty, *_ = list(symbols or _infer(cells))
    directions, places = _lattice(cells)
    holes = {places[at]: symbol for at, symbol in cells.items() if symbol in (peg, empty)}
    if peg not in holes.values():
        raise Unreadable("the drawing has no peg")
    xs, ys = zip(*holes, strict=True)
    if len(holes) > MAX_HOLES or max(max(xs) - min(xs), max(ys) - min(ys)) >= MAX_SIDE:
        raise Unreadable(
            f"a board may have at most {MAX_HOLES} holes, in {MAX_SIDE} rows and columns; "
            f"this has {len(holes)}, in {max(ys) - min(ys) + 1} and {max(xs) - min(xs) + 1}"
        )
    x0, y0 = (min(xs) + max(xs)) // 2, (min(ys) + max(ys)) // 2
    if directions == TRIANGULAR:
        x0, y0 = min(xs), max(ys)
    holes = {(x - x0, y - y0): symbol for (x, y), symbol in holes.items()}
    board = Board("drawn", tuple(holes), directions)
    same = (it for it in NAMED.values() if (it.holes, it.directions) == (board.holes, directions))
    return next(same, board), frozenset(hole for hole in holes if holes[hole] == peg)


def _plain(text: str) -> str:
    return normalise(text).lower().translate(_LOOK_ALIKES)


def _cells(text: str, known: str) -> Cells:
    lines = list(enumerate(text.split("\n"), 1))
    while lines and (not lines[0][1].strip() or _is_title(lines[0][1], known)):
        del lines[0]
    # -1 is two characters wide, and commas or tabs part cells, so there columns are counted in
    # cells. Everywhere else they are counted in characters.
    listed = any(re.search(r"-1|[,;\t]", line) for _, line in lines)
    cells: Cells = {}
    for row, (number, line) in enumerate(lines):
        items = _items(line) if listed else list(line)
        for column, item in enumerate(items):
            if item.strip() and (len(item) > 1 or item not in known + _OFF):
                raise Unreadable(
                    f"line {number}, {'cell' if listed else 'column'} {column + 1}: {item[:20]!r} "
                    "is not a peg, an empty hole or off the board. --symbols names your own."
                )
            if item.strip():
                cells[column, row] = item
    if not cells:
        raise Unreadable("there is no drawing of a board in it")
    return cells


def _items(line: str) -> list[str]:
    line = re.sub(r"""[\[\]"']""", "", line).replace("-1", _OFF)
    if re.search(r"[,;\t]", line.rstrip(",; \t")):
        return [item.strip() for item in re.split(r"[,;\t]", line)]
    return list("".join(line.rstrip(",; \t").split())) if "\t" not in line else line.split("\t")


def _is_title(line: str, known: str) -> bool:
    """A line of words. A row of the board with a slip in it is still mostly the board's symbols."""
    strange = [c for c in line if c.isalpha() and c not in known]
    return len(strange) >= 3 or any(ord(c) > 0x3040 for c in strange)


def _infer(cells: Cells) -> str:
    used = set(cells.values()) - {_OFF}
    fitting = [pair for pair in _PAIRS if pair[0] in used and used <= {*pair, "."}]
    if not fitting:
        raise Unreadable(
            f"cannot tell pegs from empty holes among {' '.join(sorted(used))}. "
            "Name them with --symbols, such as --symbols 'o.'"
        )
    pair = max(fitting, key=lambda pair: pair[1] in used)
    if pair[1] == "." and _dotted_corners(cells):
        raise Unreadable(
            "the dots in the corners may be empty holes of a square board, or off the board. "
            f"Blank them out; or, for a square board, give --symbols '{pair}'"
        )
    return pair


def _dotted_corners(cells: Cells) -> bool:
    """Whether this is a full square with only dots where a French board has no holes."""
    square = sorted(cells)
    off = [(x, y) not in NAMED["french"].index for x in range(-3, 4) for y in range(-3, 4)]
    if len(square) != len(off) or len({column for column, _ in square}) != 7:
        return False
    return all(cells[at] == "." for at, outside in zip(square, off, strict=True) if outside)


def _lattice(cells: Cells) -> tuple[tuple[Hole, ...], dict[tuple[int, int], Hole]]:
    """Cells may be spaced out. Rows that are staggered by half a cell make a triangular board."""
    (c0, r0), *_ = cells
    across = gcd(*(c - c0 for c, _ in cells)) or 1
    down = 2 if all((r - r0) % 2 == 0 for _, r in cells) else 1
    grid = {(c, r): ((c - c0) // across, (r0 - r) // down) for c, r in cells}
    if len({y for _, y in grid.values()}) > 1 and all((x + y) % 2 == 0 for x, y in grid.values()):
        return TRIANGULAR, {at: ((x - y) // 2, y) for at, (x, y) in grid.items()}
    return SQUARE, grid
