"""Hanoi, Nim and the sliding puzzle against plain second implementations and known tables."""

from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlemath import hanoi, nim, sliding


def plain_fewest_moves(disks, pegs):
    frontier, seen, distance = {(0,) * disks}, set(), 0
    while (pegs - 1,) * disks not in frontier:
        seen |= frontier
        frontier = {
            (*state[:disk], peg, *state[disk + 1 :])
            for state in frontier
            for disk in range(disks)
            for peg in range(pegs)
            if state[disk] not in state[:disk] and peg not in state[:disk]
        } - seen
        distance += 1
    return distance


@pytest.mark.parametrize("pegs", [3, 4, 5])
def test_the_hanoi_search_matches_its_plain_twin(pegs):
    for disks in range(6):
        assert hanoi.fewest_moves(disks, pegs) == plain_fewest_moves(disks, pegs)
        assert hanoi.frame_stewart(disks, pegs) == plain_fewest_moves(disks, pegs)


@given(st.integers(1, 8), st.sampled_from([1, 2]))
def test_both_hanoi_methods_are_the_same_legal_solution(disks, target):
    moves = hanoi.solve(disks, 0, target)
    assert hanoi.play(disks, moves)[-1] == (target,) * disks
    assert hanoi.alternate(disks, target if disks % 2 else -target) == moves


@pytest.mark.parametrize("move", [(2, 0, 1), (1, 0, 2), (1, 1, 1), (3, 0, 2)])
def test_hanoi_rejects_an_illegal_move(move):
    with pytest.raises(ValueError, match="Move 2"):
        hanoi.play(3, [hanoi.Move(1, 0, 1), hanoi.Move(*move)])


@given(st.lists(st.integers(0, 9), max_size=4).map(tuple))
def test_nim_minimax_agrees_with_even_binary_columns(heaps):
    balanced = all(sum(h // 2**k % 2 for h in heaps) % 2 == 0 for k in range(4))
    assert nim.minimax_wins(heaps) != balanced
    assert (nim.nim_sum(heaps) == 0) == balanced
    assert bool(nim.winning_moves(heaps)) != balanced


def test_nim_positions_come_smallest_first_and_moves_are_checked():
    assert nim.positions(2, 2) == [(), (1,), (2,), (1, 1), (1, 2), (2, 2)]
    with pytest.raises(ValueError, match="must be legal"):
        nim.take((1, 2), nim.Move(1, 3))


@pytest.mark.parametrize(("rows", "columns"), [(1, 3), (2, 2), (2, 3), (3, 2)])
def test_sliding_parity_over_every_arrangement(rows, columns):
    parities = {t: sliding.parity(t, columns) for t in permutations(range(rows * columns))}
    counts = Counter(parities.values())
    assert sliding.count_by_parity(rows, columns) == (counts[0], counts[1])
    for tiles, parity in parities.items():
        for blank, tile in sliding.slides(rows, columns):
            assert tiles[blank] or parities[sliding.slide(tiles, blank, tile)] == parity


def test_the_sliding_search_does_not_always_find_half():
    assert sliding.count_reachable(1, 4) == 4  # In one row, only the blank can move.
    assert sliding.count_reachable(2, 2) == 12  # The tiles go round in a ring: 4 places, 3 turns.
