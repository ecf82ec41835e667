"""The inputs of the paper's two searches, which scripts 05, 06 and 08 share."""

from puzzlemath.peg import ENGLISH

START = ENGLISH.vacate((0, 0))
TARGETS = [(0, 0), (3, 0)]
LIMIT = 1_000_000  # positions that one search may expand. The paper names no limit.
