"""Reading a written solution in one given notation. `_replay` chooses among the readings."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from puzzlemath.peg._board import Board, Hole, Jump
from puzzlemath.peg._names import NOTATIONS

_ARROW = r"[-=>*×~ー〜→⇒⟶➔➜➝➞➡⇨↦▶►]\ufe0f?|(?i:to|x)|から"
_BREAK = r"[,;/|.、。・()\[\]{}\"'`:へ]|(?i:\b(?:and|then|from)\b)"
_LABEL = re.compile(
    r"(?i:(?:move|jump|step|no\.)[ \t]?)?#?(\(?)([0-9]{1,3})(?![0-9])(?:手目)?"
    r"(?:[ \t]?([.):])|[ \t]+(?:-[ \t]+(?=[a-zA-Z(]))?|(?=,[a-zA-Z(]))(?=[ \t,]*[-0-9a-zA-Z(\[])"
)
_COMMENT = re.compile(r"(?:#(?![0-9])|//).*")


class Token(NamedTuple):
    kind: str  # hole, arrow, break, line, or bad
    text: str
    line: int
    column: int


class Reading(NamedTuple):
    """The jumps that could be read; `fault` says where the first thing that could not stands."""

    notation: str
    jumps: tuple[Jump, ...]
    fault: str | None = None


def split_title(text: str, board: Board) -> tuple[str, list[str]]:
    """The text with comments and title blanked out, line for line; and the title's lines."""
    lines = _COMMENT.sub("", text).split("\n")
    title = []
    for i, line in enumerate(lines):
        if not line.strip(" \t=-_*"):
            lines[i] = ""
            continue
        head, colon, rest = line.partition(":")
        if _is_title(line, board):
            title.append(line.strip())
            lines[i] = ""
        elif colon and _is_title(head, board):
            lines[i] = " " * len(head + colon) + rest
            return "\n".join(lines), [*title, head.strip()]
        else:
            break
    return "\n".join(lines), title


def _is_title(line: str, board: Board) -> bool:
    """It has a real word, and nothing that may be a jump, or a slip for one."""
    words = re.sub(r"(?i)\b(?:move|jump|step)[ \t]?[0-9]+|から|手目|へ|ー", "", line)
    if not re.search(r"[^\W\d_]{3}|[\u3041-\u9fff]", words):
        return False
    if re.match(rf"\W*[a-zA-Z][0-9]+\s*(?:{_ARROW})|\W*[0-9]+\s*(?:{_ARROW})+\s*[0-9]", line):
        return False
    for notation, (_, _, hole) in NOTATIONS.items():
        if notation == "letters":
            found = next(readings(line, board, notation))
            if not found.fault and found.jumps and set(found.jumps) <= set(board.jumps):
                return False
            continue
        holes = [token for token in _tokens(line, notation, labels=False) if token.kind == "hole"]
        for a, b in pairwise(holes):
            near = b.column - a.column - len(a.text) <= 5
            ends = hole(board, a.text), hole(board, b.text)
            if near and any((jump.start, jump.to) == ends for jump in board.jumps):
                return False
    return True


def readings(text: str, board: Board, notation: str) -> Iterator[Reading]:
    """A leading number may be a label or a hole; holes with no arrows may be pairs or chains."""
    labelled, bare = (list(_tokens(text, notation, labels)) for labels in (True, False))
    for tokens in [labelled] if labelled == bare else [labelled, bare]:
        if any(token.kind == "arrow" for token in tokens) and notation != "letters":
            yield _reading(board, notation, tokens, _chains_by_arrows(tokens))
            continue
        for ends in (("break", "line"), ("line",)):
            yield _reading(board, notation, tokens, _chains_between(tokens, ends))
        holes = [token for token in tokens if token.kind == "hole"]
        yield _reading(board, notation, tokens, [holes[i : i + 2] for i in range(0, len(holes), 2)])


def _tokens(text: str, notation: str, labels: bool) -> Iterator[Token]:
    # A colon is an arrow only where it is written tight, and there is no other arrow.
    colon = "" if re.search("[->→*]", text) else r"|(?<=\w):(?=\w)"
    # Letters run together into chains, so a space parts two of them.
    space = "break" if notation == "letters" else "space"
    pattern = re.compile(
        rf"(?P<hole>{NOTATIONS[notation].pattern})|(?P<arrow>{_ARROW}{colon})"
        rf"|(?P<{space}_>\s+)|(?P<break>{_BREAK})|(?P<bad>[0-9]+|[^\W\d]+|.)"
    )
    bulleted = re.match(r"\s*[-*•+][ \t]", text)
    last_label, linked = 0, False
    for number, line in enumerate(text.split("\n"), 1):
        bullet = bulleted and re.match(r"\s*[-*•+][ \t]", line)
        at = bullet.end() if bullet else 0
        while at < len(line):
            label = _LABEL.match(line, at) if labels and not linked else None
            if label and _is_label(label, last_label, pattern, first=not line[:at].strip()):
                last_label, at = int(label[2]), label.end()
                yield Token("break", label[0], number, label.start() + 1)
                continue
            match = pattern.match(line, at)
            assert match and match.lastgroup
            at, kind = match.end(), match.lastgroup.rstrip("_")
            if kind != "space":
                linked = kind == "arrow"
                # If the first jump has no label, no later one has.
                labels = labels and (kind != "hole" or last_label > 0)
                yield Token(kind, match[0], number, match.start() + 1)
        yield Token("line", "", number, len(line) + 1)


def _is_label(label: re.Match[str], last: int, pattern: re.Pattern[str], first: bool) -> bool:
    """Labels count up from 1. One with no mark after it must begin a line, before a whole jump."""
    number = int(label[2])
    if not (last < number <= (last + 12 if last else 1)) or (label[1] and label[3] != ")"):
        return False
    rest = pattern.finditer(label.string, label.end(), label.end() + 40)
    kinds = [match.lastgroup for match in rest if match[0].strip(" \t(,")]
    if label[3] == ":" and not label.string[label.end()].isspace():
        return kinds[:2] == ["hole", "arrow"]
    if label[3]:
        return kinds[:1] == ["hole"]
    return first and kinds[:2] in (["hole", "arrow"], ["hole", "hole"]) and number == last + 1


def _chains_by_arrows(tokens: list[Token]) -> list[list[Token]]:
    """An arrow with no hole on one side is left as a chain of its own, and so is reported."""
    chains: list[list[Token]] = []
    arrow = None
    for token in tokens:
        if token.kind == "arrow":
            arrow = token
        elif token.kind == "hole" and arrow and chains:
            chains[-1].append(token)
            arrow = None
        elif token.kind == "hole" or (arrow and token.kind == "break"):
            chains += [[it] for it in (arrow, token) if it and it.kind != "break"]
            arrow = None
    return chains + ([[arrow]] if arrow else [])


def _chains_between(tokens: list[Token], ends: tuple[str, ...]) -> list[list[Token]]:
    chains: list[list[Token]] = [[]]
    linked = False
    for token, following in pairwise(tokens):
        if token.kind == "hole":
            chains[-1].append(token)
        elif token.kind in ends and not linked and following.kind != "arrow":
            chains.append([])
        linked = token.kind == "arrow"
    return [chain for chain in chains if chain]


def _reading(
    board: Board, notation: str, tokens: list[Token], chains: list[list[Token]]
) -> Reading:
    faults = [(token, "cannot be read") for token in tokens if token.kind == "bad"]
    jumps: list[Jump] = []
    for chain in chains:
        if len(chain) == 1 or chain[0].kind == "arrow":
            faults.append((chain[0], "is not part of a whole jump"))
            continue
        holes = [NOTATIONS[notation].hole(board, token.text) for token in chain]
        faults += [(t, "is not a hole") for t, hole in zip(chain, holes, strict=True) if not hole]
        if len(holes) == 3 and tuple(holes) in board.jumps:  # from, over, to
            del holes[1]
        jumps += [_jump(a, b) for a, b in pairwise(holes) if a and b]
    if not faults:
        return Reading(notation, tuple(jumps))
    # What cannot be read explains a broken jump on its line better than the jump's remains do.
    token, why = min(faults, key=lambda it: (it[0].line, it[0].kind != "bad", it[0].column))
    place = f"line {token.line}, column {token.column}"
    return Reading(notation, tuple(jumps), f"{place}: {token.text[:20]!r} {why}")


def _jump(start: Hole, to: Hole) -> Jump:
    return Jump(start, ((start[0] + to[0]) // 2, (start[1] + to[1]) // 2), to)
