"""Solutions and drawings as people write them. The writers here share nothing with the readers."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import shared

from puzzlemath.peg import ENGLISH, TRIANGLE, Board, Puzzle, Unreadable, as_moves, replay, solve

ROWS = [(x, y) for y in range(3, -4, -1) for x in range(-3, 4) if abs(x) < 2 or abs(y) < 2]
WRITERS = {
    "a1": lambda x, y: f"{'abcdefg'[x + 3]}{4 - y}",
    "xy": lambda x, y: f"({x},{y})",
    "from-1": lambda *hole: str(ROWS.index(hole) + 1),
    "from-0": lambda *hole: str(ROWS.index(hole)),
    "two-digit": lambda x, y: f"{x + 4}{4 - y}",
    "letters": lambda *hole: "abcdefghijklmnopxPONMLKJIHGFEDCBA"[ROWS.index(hole)],
}
WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


@st.composite
def games(draw):
    pegs, jumps = ENGLISH.vacate((0, 0)), []
    while (legal := ENGLISH.legal_jumps(pegs)) and len(jumps) < 20:
        jumps.append(draw(st.sampled_from(legal)))
        pegs ^= set(jumps[-1])
    return tuple(jumps)


@settings(max_examples=200)
@given(games(), st.sampled_from(list(WRITERS)), st.data())
def test_a_game_reads_back_however_it_is_written(jumps, notation, data):
    def pick(*options):
        return data.draw(st.sampled_from(options))

    arrow = pick("-", "->", " -> ", "→", " – ", "=>", "*", " - ", ">", "--")
    if notation == "letters":
        arrow = pick("", "-")
    elif notation == "a1":
        arrow = pick(arrow, "x", " to ", "", " ", ":")
    chains = pick(as_moves(jumps), [[jump.start, jump.to] for jump in jumps])
    moves = [arrow.join(WRITERS[notation](*hole) for hole in chain) for chain in chains]
    label = pick("", "", "{}. ", "{}) ", "{}: ", "Move {}: ", "({}) ", "#{} ", "- ")
    stop = pick("", ".", ",")
    moves = [label.format(k) + move + stop for k, move in enumerate(moves, 1)]
    text = ("\n" if label else pick("\n", "\r\n", "; ", ", ", " / ", "、")).join(moves)
    text = pick("", "\ufeff") + pick("", "My 18-move solution (1912)\n", "解答例\n\n") + text
    text = pick(text, text.translate(WIDE), text if notation == "letters" else text.upper())
    result = replay(text)
    assert (result.jumps, result.legal, result.notation) == (jumps, True, notation), text


@pytest.mark.parametrize(
    "text",
    [
        "0,2->0,0; -2,1 -> 0,1",
        "0,2-0,0 -2,1-0,1",
        "(0, 2) → (0, 0)\n(−2, 1) → (0, 1)",
        "(0,2) (0,0)\n(-2,1) (0,1)",
        "[[0,2]->[0,0]], [[-2,1]->[0,1]]",
        "d2 d4 b3 d3",
        "d2,d4\nb3,d3",
        "1,d2,d4\n2,b3,d3",
        "from,to\nd2,d4\nb3,d3",
        "1 d2-d4\n2 b3-d3",
        "1 5-17\n2 8-10",
        "1. 5-17 2. 8-10",
        "5 17\n8 10",
        "(5,17) (8,10)",
        "d2-d3-d4, b3-c3-d3",
        "Solution: d2-d4, b3-d3 # a start",
        "d2-\nd4, b3-d3",
        "d2からd4へ。b3からd3へ。",
        '{"jumps": [["d2", "d4"], ["b3", "d3"]]}',
        '[["d2", "d4"], ["b3", "d3"]]',
        "ex hj",
    ],
)
def test_more_ways_to_write_two_jumps(text):
    result = replay(text)
    assert result.legal
    assert [(j.start, j.to) for j in result.jumps] == [((0, 2), (0, 0)), ((-2, 1), (0, 1))]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("d2-d4\nb3-??\nd4-d2", "line 2"),
        ("d2-d4\nb3\nf3-d3", "line 2, column 1: 'b3' is not part of a whole jump"),
        ("d2-d4, b3-", "line 1"),
        ("d2-dd4\nb3-d3", "line 1"),
        ("d2-oops\nb3-d3", "line 1"),
        ("First d2-d4 okay\nb3-d3", "line 1"),
        ("d2-d4\nand so on\nb3-d3", "line 2"),
        ("5-17, 8 10, 1-9", "'8' is not part of a whole jump"),
        ("5-17\n1\n8-10", "line 2"),
        ("5-17, 8-10, 99-9", "'99' is not a hole"),
        ("Just a title", "no jump"),
        ("", "no jump"),
        ('{"jumps": 3}', "must hold"),
        ("d2-d4 " * 20_000, "limit of 100 kB"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_is_never_skipped(text, fault):
    with pytest.raises(Unreadable, match=re.escape(fault)):
        replay(text)


def test_a_leading_hole_number_is_not_taken_for_a_label():
    assert len(replay("1 4 6", Puzzle.drawn("    o\n   o o\n  . o .")).jumps) == 2


def test_two_legal_readings_are_named_and_not_guessed():
    puzzle = Puzzle.drawn("ooooo\nooooo\n..ooo")
    with pytest.raises(Unreadable, match=r"from-1 .* from-0 .*--notation"):
        replay("1-11", puzzle)
    assert "a3" in replay("1-11", puzzle, notation="from-1").left
    assert "b3" in replay("1-11", puzzle, notation="from-0").left


@settings(max_examples=400)
@given(st.text('0123456789dfDxo-→>,;.:()# \n{}"[]toé', max_size=25))
def test_noise_is_refused_or_replayed_but_never_crashes(text):
    try:
        result = replay(text)
    except Unreadable:
        return
    assert len(result.pegs) == 32 - len(result.jumps)
    assert result.jumps or result.illegal


@pytest.mark.parametrize(
    ("name", "jumps", "moves", "left"),
    [
        ("bergholt-two-digit", 31, 18, 1),
        ("dudeney-1-to-33", 31, 19, 1),
        ("butler-0-to-32", 31, 26, 1),
        ("shortest-dead-end", 6, 6, 26),
    ],
)
def test_published_solutions(name, jumps, moves, left):
    result = replay(shared(f"solutions/{name}.txt").read_text("utf-8"))
    assert result.legal
    assert (len(result.jumps), result.moves, len(result.left)) == (jumps, moves, left)
    assert left > 1 or result.left == ["d4"]


PAIRS = ["o.", "*.", "*O", "XO", "x.", "+.", "+-", "PO", "10", "●○", "·o"]


@settings(max_examples=300)
@given(st.sets(st.sampled_from(ROWS), min_size=1, max_size=32), st.sampled_from(PAIRS), st.data())
def test_a_drawing_reads_back_in_any_symbols(pegs, pair, data):
    def pick(*options):
        return data.draw(st.sampled_from(options))

    off = pick(" ", "#", "-1" if pair == "10" else "#", " " if "." in pair else ".")
    gap = pick(" ", ",", "\t", ", ") if off == "-1" else pick("", " ", "  ")
    rows = [
        gap.join(pair[(x, y) not in pegs] if (x, y) in ROWS else off for x in range(-3, 4)).rstrip()
        for y in range(3, -4, -1)
    ]
    indent = pick("", "    ")
    text = pick("", "My position\n", "\ufeff\n") + pick("\n", "\r\n", "\n\n").join(
        indent + r for r in rows
    )
    assert Puzzle.drawn(pick(text, text.translate(WIDE))) == Puzzle(ENGLISH, frozenset(pegs)), text


@given(st.sets(st.tuples(st.integers(0, 4), st.integers(0, 3))), st.booleans())
def test_our_own_drawings_read_back(extra, triangular):
    directions = (TRIANGLE if triangular else ENGLISH).directions
    board = Board("b", (*extra, (0, 0), (1, 0), (0, 1)), directions)
    puzzle = Puzzle(board, board.vacate((0, 0)))
    again = Puzzle.drawn(str(puzzle))
    assert str(again) == str(puzzle)
    assert (again.board.directions, len(again.board.jumps)) == (directions, len(board.jumps))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("oo.\noq.", "line 2, column 2: 'q'"),
        ("oq.\noo.", "line 1, column 2: 'q'"),
        ("xo*\n+", "cannot tell pegs from empty holes"),
        ("..ooo..\n" * 2 + "ooooooo\nooo.ooo\nooooooo\n" + "..ooo..\n" * 2, "dots in the corners"),
        ("...", "cannot tell"),
        ("\n \n", "no drawing"),
        ("o" * 27 + ".", "at most"),
        (("o" * 14 + ".\n") * 14, "at most 200 holes"),
    ],
    ids=lambda value: value[:12],
)
def test_a_drawing_that_is_unclear_is_refused(text, fault):
    with pytest.raises(Unreadable, match=fault):
        Puzzle.drawn(text)


def test_symbols_can_be_named():
    assert Puzzle.drawn("~@@_~", symbols="@_~") == Puzzle.drawn("oo.")


@pytest.mark.parametrize("puzzle", [Puzzle.named("triangle", "5"), Puzzle.drawn("oo.o\n .")])
def test_whatever_solve_prints_replay_reads(puzzle):
    answer = solve(puzzle)
    result = replay(str(answer))
    assert (result.puzzle, result.jumps, len(result.pegs)) == (puzzle, answer.jumps, 1)
