"""The `pegsol` command."""

import atexit
import gc
import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from puzzlemath.peg import _replay, _show, _solve, _text
from puzzlemath.peg._board import NAMED, Hole
from puzzlemath.peg._limits import LimitReached, Progress, silent
from puzzlemath.peg._names import NOTATIONS, hole_name, read_hole
from puzzlemath.peg._puzzle import Puzzle, vacated
from puzzlemath.peg._text import Unreadable

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

BoardOption = Annotated[
    str | None,
    Option("--board", metavar="BOARD", help="english (the default), french, triangle, or a file."),
]
Vacate = Annotated[
    str | None,
    Option(metavar="HOLE", help="The one empty hole. By default d4; on the triangle, 1."),
]
Finish = Annotated[str | None, Option(metavar="HOLE", help="Where the last peg must be.")]
Symbols = Annotated[
    str | None, Option(help="A drawing's symbols: peg, empty hole, then any for off the board.")
]
Json = Annotated[bool, Option("--json", help="Print JSON, and nothing else.")]
Svg = Annotated[Path | None, Option(metavar="FILE", help="Write every step as one picture.")]


@app.callback()
def _about() -> None:
    """Peg solitaire: count, solve and check. A hole is d4, or the paper's x,y.

    Exit codes: 0 holds, 1 does not hold, 2 bad input or usage, 3 gave up at a limit.
    """


@app.command()
def census(
    board: BoardOption = None,
    vacate: Vacate = None,
    finish: Annotated[
        str | None, Option(metavar="HOLE", help="Also count the positions that can end here.")
    ] = None,
    full: Annotated[
        bool, Option("--full", help="Also winning and stuck positions, and counts up to symmetry.")
    ] = False,
    symbols: Symbols = None,
    as_json: Json = False,
) -> None:
    """Count every position that can be reached, jump by jump."""
    puzzle = _puzzle(board, vacate, symbols)
    end = _finish(puzzle, finish)
    from puzzlemath.peg.census._positions import reachable_with_room

    with _progress() as progress:
        found = reachable_with_room(puzzle.board, puzzle.start, 2 if full or end else 1, progress)
        columns = {"reachable": found.levels}
        if full:
            columns["up_to_symmetry"] = found.levels_up_to_symmetry()
            columns["stuck"] = found.stuck().levels
        if full or end:
            columns["winning"] = found.winning(end).levels
    ends = [hole_name(puzzle.board, hole) for hole in found.lone_pegs()]
    if as_json:
        data: dict[str, Any] = {name: sum(levels) for name, levels in columns.items()}
        data |= {f"{name}_levels".removeprefix("reachable_"): it for name, it in columns.items()}
        print(json.dumps({**data, "finishes": ends}))
    else:
        print(_show.census(puzzle, columns, ends))


@app.command()
def count(
    board: BoardOption = None,
    vacate: Vacate = None,
    finish: Finish = None,
    symbols: Symbols = None,
    as_json: Json = False,
) -> None:
    """Count the jump sequences that leave one peg, exactly."""
    puzzle = _puzzle(board, vacate, symbols)
    end = _finish(puzzle, finish)
    from puzzlemath.peg.census import allowed_finishes, count_solutions

    allowed = allowed_finishes(puzzle.board, puzzle.start)
    solutions = 0
    if end in allowed or (allowed and end is None):
        with _progress() as progress:
            solutions = count_solutions(puzzle.board, puzzle.start, end, progress=progress)
    if as_json:
        print(json.dumps({"solutions": solutions if solutions <= 2**53 else str(solutions)}))
    else:
        where = "anywhere" if end is None else f"in {hole_name(puzzle.board, end)}"
        print(f"{puzzle.describe()}\n{solutions:,} jump sequences leave one peg {where}")


@app.command()
def solve(
    board: BoardOption = None,
    vacate: Vacate = None,
    finish: Finish = None,
    shortest: Annotated[bool, Option("--shortest", help="Find the fewest moves.")] = False,
    time_limit: Annotated[
        float, Option(metavar="SECONDS", min=0, help="Then the outcome is unknown.")
    ] = _solve.TIME_LIMIT,
    symbols: Symbols = None,
    svg: Svg = None,
    as_json: Json = False,
) -> None:
    """Find a solution, or show that there is none."""
    puzzle = _puzzle(board, vacate, symbols)
    end = _finish(puzzle, finish)
    _protect(svg, board)
    with _progress() as progress:
        answer = _solve.solve(
            puzzle, end, shortest=shortest, time_limit=time_limit, progress=progress
        )
    print(json.dumps(_show.answer_data(answer)) if as_json else answer)
    if svg and (picture := answer._repr_svg_()):
        svg.write_bytes(picture.encode())
    raise typer.Exit({"solved": 0, "impossible": 1, "unknown": 3}[answer.outcome])


@app.command()
def replay(
    file: Annotated[str, Argument(metavar="FILE", help="The solution, or - for standard input.")],
    board: BoardOption = None,
    vacate: Vacate = None,
    finish: Finish = None,
    notation: Annotated[
        str | None, Option(help=f"One of {', '.join(NOTATIONS)}. By default it is worked out.")
    ] = None,
    show: Annotated[bool, Option("--show", help="Draw the board after each jump.")] = False,
    symbols: Symbols = None,
    svg: Svg = None,
    as_json: Json = False,
) -> None:
    """Check a written solution, jump by jump."""
    _protect(svg, board, file)
    with _reading(file):
        text = _read(file)
        named = None if board else _replay.named_puzzle(text)
    if named is None:
        puzzle = _puzzle(board, vacate, symbols)
    else:
        puzzle = vacated(named.board, vacate) if vacate else named
    end = _finish(puzzle, finish)
    with _reading(file):
        result = _replay.replay(text, puzzle, end, notation=notation)
    print(json.dumps(_show.replay_data(result)) if as_json else _show.replay(result, show))
    if svg:
        svg.write_bytes(result._repr_svg_().encode())
    raise typer.Exit(0 if result.ok else 1)


def _puzzle(board: str | None, vacate: str | None, symbols: str | None) -> Puzzle:
    if board is None or board.lower() in NAMED:
        return Puzzle.named(board or "english", vacate)
    if board != "-" and not Path(board).exists():
        raise Unreadable(f"--board {board}: not a file, and not one of {', '.join(NAMED)}")
    with _reading(board):
        puzzle = Puzzle.drawn(_read(board), symbols=symbols)
    rows = [len(row.split()) for row in str(puzzle).split("\n")]
    if not puzzle.board.triangular and len(rows) > 3 and rows == [*range(1, len(rows) + 1)]:
        print(
            f"{board}: read on a square grid. For diagonal jumps, centre the rows.", file=sys.stderr
        )
    full = len(puzzle.start) == len(puzzle.board.holes)
    if vacate is None:
        if full and puzzle.board.jumps:
            raise Unreadable(f"{board}: no hole is empty. Draw one empty, or give --vacate.")
        return puzzle
    if not full:
        print(f"{board}: with --vacate, only the drawing's shape is used.", file=sys.stderr)
    return vacated(puzzle.board, vacate)


def _finish(puzzle: Puzzle, finish: str | None) -> Hole | None:
    return None if finish is None else read_hole(puzzle.board, finish)


def _read(file: str) -> str:
    if file == "-":
        return _text.decode(sys.stdin.buffer.read(_text.MAX_BYTES + 1))
    with open(file, "rb") as stream:
        return _text.decode(stream.read(_text.MAX_BYTES + 1))


def _protect(output: Path | None, *inputs: str | None) -> None:
    if output and any(name and Path(name).resolve() == output.resolve() for name in inputs):
        raise Unreadable(f"--svg {output} would overwrite the input")


@contextmanager
def _reading(file: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise Unreadable(f"{'standard input' if file == '-' else file}: {error}") from None


@contextmanager
def _progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import console, progress

    with progress.Progress(console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("starting", total=1)
        yield lambda stage, done: bar.update(task, description=stage, completed=done)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # The collector would spend a tenth of a short run walking through numba's modules, and again
    # on the way out. Nothing here makes garbage that needs it.
    gc.disable()
    atexit.register(gc.freeze)
    try:
        app(prog_name="pegsol")
    except (Unreadable, OSError, LimitReached, MemoryError) as error:
        message = str(error) or "out of memory"
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
        print(f"error: {_show.printable(message)}", file=sys.stderr)
        sys.exit(3 if isinstance(error, LimitReached | MemoryError) else 2)
