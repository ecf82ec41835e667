"""The `claimdiff` command. Each command imports what it needs, so that --help is instant."""

import io
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from claimdiff._errors import BadInput

if TYPE_CHECKING:
    from claimdiff._study import Root

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

Studies = Annotated[
    list[str] | None,
    Argument(metavar="[STUDY]...", help="By default, every study that is not marked heavy."),
]
RootOption = Annotated[
    Path | None,
    Option("--root", metavar="DIR", help="The folder with paper/, experiments/ and results/."),
]
All = Annotated[bool, Option("--all", help="Every study, and the index results/README.md.")]
Strict = Annotated[bool, Option("--strict", help="Fail on `reconstructed` and `erratum` too.")]
Json = Annotated[bool, Option("--json", help="Print JSON, and nothing else.")]


@app.callback()
def _about() -> None:
    """Check a research paper's claims by recomputing them.

    Exit codes: 0 holds, 1 does not hold, 2 bad input or usage.
    """


@app.command()
def verify(
    names: Studies = None,
    everything: All = False,
    root: RootOption = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Keep a copy of the fresh files in DIR/STUDY/.")
    ] = None,
    update: Annotated[bool, Option("--update", help="Replace the stored results.")] = False,
    strict: Strict = False,
    json: Json = False,
) -> None:
    """Recompute every claim, and compare with the ledger and the stored results."""
    from claimdiff import _verify
    from claimdiff._output.json_form import as_json
    from claimdiff._output.terminal import Screen, show_run
    from claimdiff._study import select_studies

    studies = select_studies(_root(root), names or [], everything)
    with _progress() as progress:
        run = _verify.verify(
            studies,
            strict=strict,
            update=update,
            out=out,
            check_index=everything,
            progress=progress,
        )
    if json:
        print(as_json(run))
    else:
        show_run(Screen(), run)
    raise typer.Exit(0 if run.ok else 1)


def _root(given: Path | None) -> "Root":
    from claimdiff._study import find_root

    root = find_root(given)
    if root.bundled:
        print("No paper/ here: using the studies installed with claimdiff.", file=sys.stderr)
    return root


@contextmanager
def _progress() -> Iterator[Callable[[str], None]]:
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console

    with Console(stderr=True).status("starting") as status:
        yield status.update


def _fail(message: str) -> None:
    from claimdiff._output.terminal import Screen

    Screen(stderr=True).say(f"error: {message}")
    sys.exit(2)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="claimdiff")
    except BadInput as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
