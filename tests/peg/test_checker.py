"""One test for each way that the replay certificate can be broken."""

import subprocess
import sys

import pytest
from support import REPO

HEADER, *ROWS = (REPO / "results/peg/06_replays.csv").read_text().splitlines()


def check(tmp_path, lines, end="\n"):
    (tmp_path / "f.csv").write_bytes(end.join(lines).encode())
    command = [sys.executable, "-I", "-S", REPO / "experiments/peg/check_replays.py", "f.csv"]
    return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)


def test_it_accepts_the_stored_file_also_as_a_spreadsheet_saves_it(tmp_path):
    assert check(tmp_path, [HEADER, *ROWS]).returncode == 0
    assert check(tmp_path, ["\ufeff" + HEADER, *ROWS, ",,,,,,,,"], "\r\n").returncode == 0


def swap_targets(row):
    return row[1:] if row.startswith("-3,0,") else "-" + row if row.startswith("3,0,") else row


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        ([], "line 1"),
        ([HEADER], "ends with pegs"),
        ([HEADER, *ROWS[:-1]], "ends with pegs"),
        ([HEADER, *ROWS[:-31]], "ends with pegs"),
        ([HEADER, *ROWS[:-1], ROWS[-1][:9]], "nine integers"),
        ([HEADER, *ROWS[1:]], "out of order"),
        ([HEADER, *ROWS, ROWS[-1]], "out of order"),
        ([HEADER, "0,0,1,3,0,2,0,1,0"], "illegal jump"),
        ([HEADER, "0,0,1,2,0,3,0,4,0"], "illegal jump"),
        ([HEADER, "0,0,1,2,0,1,1,0,0"], "not a straight jump"),
        ([HEADER, "1,1,1,2,0,1,0,0,0"], "not one of the targets"),
        ([HEADER, *map(swap_targets, ROWS)], "the game for (3, 0) ends with pegs in [(-3, 0)]"),
    ],
)
def test_it_rejects(tmp_path, lines, fault):
    done = check(tmp_path, lines)
    assert done.returncode == 1
    assert done.stderr.startswith("f.csv: ")
    assert fault in done.stderr
