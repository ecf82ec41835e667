"""The library against plain second implementations."""

from collections import Counter
from functools import reduce
from itertools import islice
from operator import xor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlemath.peg import (
    ENGLISH,
    Board,
    IllegalJump,
    Jump,
    count_stuck,
    depth_first,
    play,
    random_trials,
)
from puzzlemath.peg.sums import binary_digits, count_by_sums, rank, sums, weights

CELLS = [(x, y) for x in range(4) for y in range(3)]
small_boards = st.sets(st.sampled_from(CELLS), max_size=5).map(
    lambda gone: Board("small", tuple(set(CELLS) - gone))
)


def plain_sums(pegs):
    """GF(4) by hand: 1, ω and ω² are the bit pairs 01, 10 and 11."""
    a = reduce(xor, ((x + y) % 3 + 1 for x, y in pegs), 0)
    b = reduce(xor, ((x - y) % 3 + 1 for x, y in pegs), 0)
    return tuple(["0", "1", "w", "w^2"][value] for value in (a, b))


def every_position(board):
    return map(board.position, range(2 ** len(board.holes)))


@given(st.frozensets(st.sampled_from(ENGLISH.holes)))
def test_sums_match_arithmetic_by_hand(pegs):
    assert sums(ENGLISH, [pegs]) == [plain_sums(pegs)]


@given(small_boards)
def test_counts_and_rank_match_brute_force(board):
    counts = Counter(map(plain_sums, every_position(board)))
    assert count_by_sums(board) == counts
    assert 2 ** rank(binary_digits(weights(board))) == len(counts)
    assert count_stuck(board) == sum(not board.legal_jumps(p) for p in every_position(board))


def plain_search(board, pegs, target, dead):
    if pegs == {target}:
        return ()
    if pegs not in dead:
        for jump in board.legal_jumps(pegs):
            if (rest := plain_search(board, pegs ^ set(jump), target, dead)) is not None:
                return (jump, *rest)
        if len(pegs) > 1:
            dead.add(pegs)
    return None


@given(small_boards, st.data())
def test_search_matches_its_plain_twin(board, data):
    start = board.vacate(data.draw(st.sampled_from(board.holes)))
    for target in board.holes:
        dead = set()
        expected = plain_search(board, start, target, dead), len(dead)
        assert depth_first(board, start, target, limit=10**6)[:2] == expected


def test_the_papers_search_matches_its_plain_twin_and_the_limit_is_real():
    start, dead = ENGLISH.vacate((0, 0)), set()
    search = depth_first(ENGLISH, start, (0, 0), limit=10**6)
    assert search[:2] == (plain_search(ENGLISH, start, (0, 0), dead), len(dead))
    assert not depth_first(ENGLISH, start, (0, 0), limit=search.expanded).cut_off
    assert depth_first(ENGLISH, start, (0, 0), limit=search.expanded - 1).cut_off


def test_the_random_stream_is_sha256_and_its_jumps_are_legal():
    trials = list(islice(random_trials(ENGLISH, 925), 200))
    assert ENGLISH.mask(trials[0].before) == 0xC15319DBF2 % 2**33  # printf 925:1 | sha256sum
    assert all(play(ENGLISH, t.before, [t.jump]) == [t.before, t.after] for t in trials)


@pytest.mark.parametrize(
    ("jump", "reason"),
    [
        (((0, 0), (1, 1), (2, 2)), "straight"),
        (((1, 0), (0, 0), (0, 1)), "straight"),
        (((2, 0), (3, 0), (4, 0)), "leaves the board"),
        (((2, 0), (1, 0), (0, 0)), "no peg to move"),
        (((0, 0), (1, 0), (2, 0)), "no peg to jump over"),
        (((0, 2), (0, 1), (0, 0)), "not empty"),
    ],
)
def test_each_kind_of_illegal_jump(jump, reason):
    with pytest.raises(IllegalJump, match=f"jump 2.*{reason}"):
        play(ENGLISH, ENGLISH.vacate((0, 0)), [Jump((2, 0), (1, 0), (0, 0)), Jump(*jump)])
