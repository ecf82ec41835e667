"""The puzzle that `pegsol solve` names above its jumps, so that `replay` needs no flags."""

import json
import re

from puzzlemath.peg._board import NAMED
from puzzlemath.peg._puzzle import Puzzle
from puzzlemath.peg._text import Unreadable


def header(puzzle: Puzzle) -> list[str]:
    if puzzle.vacancy and puzzle.board in NAMED.values():
        return [f"# board: {puzzle.board.name}", f"# vacate: {puzzle.vacancy}"]
    return [f"# | {line}".rstrip() for line in str(puzzle).split("\n")]


def read_header(text: str) -> Puzzle | None:
    if rows := re.findall(r"(?m)^# \|(.*)$", text):
        return Puzzle.drawn("\n".join(rows), symbols="o.")
    fields = dict(re.findall(r"(?m)^# (board|vacate): *(\S+) *$", text))
    return Puzzle.named(fields.get("board", "english"), fields.get("vacate")) if fields else None


def from_json(text: str) -> str:
    """What `solve --json` prints, as the text that `solve` prints. Other text is unchanged."""
    if not re.match(r'\s*\{\s*"', text):
        return text
    try:
        answer = json.loads(text)
        if not all(isinstance(jump, list) for jump in answer["jumps"]):
            raise TypeError
        lines = [f"# | {row}" for row in answer.get("start", [])]
        lines += ["# Solved"] * (answer.get("outcome") == "solved")
        return "\n".join([*lines, *("-".join(map(str, jump)) for jump in answer["jumps"])])
    except json.JSONDecodeError as error:
        raise Unreadable(f"line {error.lineno}: not valid JSON: {error.msg}") from None
    except (KeyError, TypeError, ValueError, RecursionError):
        raise Unreadable('JSON must hold "jumps": [["d2", "d4"], …]') from None
