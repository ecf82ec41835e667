"""Boards as SVG."""

from collections.abc import Collection, Mapping, Sequence
from html import escape
from itertools import cycle

from puzzlemath._svg import ACCENT, FAINT, INK, svg, text
from puzzlemath.peg._board import Board, Hole, Jump, Position
from puzzlemath.peg._play import play

_CELL = 40
# The "light" scheme of Paul Tol, whose tints colour-blind readers can tell apart.
_TINTS = "#eedd88 #77aadd #ee8866 #ffaabb #99ddff #44bb99 #bbcc33 #aaaa00 #dddddd"


def board_svg(
    board: Board,
    pegs: Position = frozenset(),
    *,
    title: str = "Board",
    jump: Jump | None = None,
    labels: Mapping[Hole, str] | None = None,
    fills: Mapping[Hole, str] | None = None,
    marked: Collection[Hole] = (),
) -> str:
    """One board: pegs, an arrow for `jump`, text and colour in holes, a frame round `marked`."""
    centres, width, height = _layout(board)
    labels, fills = labels or {}, fills or {}
    parts = [_pegs(centres, pegs, jump)]
    for hole, (x, y) in centres.items():
        if hole in marked:
            parts.append(
                f'<rect x="{x - 19}" y="{y - 19}" width="38" height="38" fill="none" '
                f'stroke="{INK}" stroke-width="2.5"/>'
            )
        if hole in labels:
            fill = escape(fills.get(hole, "#fff"))
            parts.append(f'<circle cx="{x}" cy="{y}" r="17" fill="{fill}" stroke="#6b7280"/>')
            parts.append(text(x, y + 4, labels[hole], 11))
    return svg(width, height, title, "".join(parts))


def class_svg(
    board: Board, sums: Mapping[Hole, Sequence[str]], *, marked: Collection[Hole] = ()
) -> str:
    """Each hole labelled with its sums, spelled as in `puzzlemath.peg.sums`, and tinted by them."""
    labels = {h: ",".join(s).replace("w^2", "ω²").replace("w", "ω") for h, s in sums.items()}
    tints = dict(zip(sorted(set(labels.values())), cycle(_TINTS.split())))
    fills = {hole: tints[label] for hole, label in labels.items()}
    title = "Holes labelled by their sums"
    return board_svg(board, title=title, labels=labels, fills=fills, marked=marked)


def step_svgs(board: Board, start: Position, jumps: Sequence[Jump]) -> list[str]:
    """The start, then the board after each jump, with that jump's arrow."""
    return [
        board_svg(board, pegs, jump=jump, title=f"{label}, pegs left: {len(pegs)}")
        for label, pegs, jump in _steps(board, start, jumps)
    ]


def strip_svg(board: Board, start: Position, jumps: Sequence[Jump], *, columns: int = 8) -> str:
    """Every step of a game in one picture, read in rows."""
    centres, width, height = _layout(board)
    middle, width, height = width // 2, width + _CELL, height + 2 * _CELL
    steps = _steps(board, start, jumps)
    parts = [
        f'<g transform="translate({i % columns * width} {i // columns * height})">'
        f"{_pegs(centres, pegs, jump)}{text(middle, height - _CELL, label, 36)}</g>\n"
        for i, (label, pegs, jump) in enumerate(steps)
    ]
    across, down = min(columns, len(steps)), -(-len(steps) // columns)
    title = f"{len(jumps)} jumps, pegs left: {len(steps[-1][1])}"
    return svg(across * width, down * height, title, "".join(parts), shrink=3)


def _steps(
    board: Board, start: Position, jumps: Sequence[Jump]
) -> list[tuple[str, Position, Jump | None]]:
    after = zip(play(board, start, jumps)[1:], jumps, strict=True)
    return [("Start", start, None), *((f"Jump {i}", *step) for i, step in enumerate(after, 1))]


def _layout(board: Board) -> tuple[dict[Hole, tuple[int, int]], int, int]:
    """The centre of each hole, and the picture's width and height."""
    shear, row = (_CELL // 2, 35) if board.triangular else (0, _CELL)
    points = {(x, y): (x * _CELL + y * shear, -y * row) for x, y in board.holes}
    xs, ys = zip(*points.values(), strict=True)
    left, top = min(xs) - 22, min(ys) - 22
    centres = {hole: (x - left, y - top) for hole, (x, y) in points.items()}
    return centres, max(xs) - left + 22, max(ys) - top + 22


def _pegs(centres: dict[Hole, tuple[int, int]], pegs: Position, jump: Jump | None) -> str:
    """Round-capped strokes of no length are dots: a fifth of the bytes that circles take."""
    drawing = ""
    empty = centres.keys() - pegs
    for name, holes, colour, size in (("holes", empty, FAINT, 12), ("pegs", pegs, INK, 28)):
        dots = "".join("M{} {}h0".format(*centres[hole]) for hole in sorted(holes))
        drawing += (
            f'<path class="{name}" d="{dots}" stroke="{colour}" stroke-width="{size}" '
            'stroke-linecap="round"/>'
        )
    if jump:
        (x0, y0), (x1, y1) = centres[jump.start], centres[jump.to]
        dx, dy = round((x1 - x0) / 10), round((y1 - y0) / 10)
        x, y = x1 - 2 * dx, y1 - 2 * dy
        drawing += (
            f'<path d="M{x0} {y0}L{x} {y}m{dy - dx} {-dx - dy}L{x} {y}l{-dx - dy} {dx - dy}" '
            f'fill="none" stroke="{ACCENT}" stroke-width="5" stroke-linecap="round"/>'
        )
    return drawing
