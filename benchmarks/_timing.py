"""Timing commands against each other in one run."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
CLAIMDIFF = [sys.executable, "-m", "claimdiff"]
PEGSOL = [sys.executable, "-m", "puzzlemath.peg"]
MAKE_VERIFY = ["make", "--silent", "verify"]

Command = list[str]


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest single process


def measure(command: Command, env: dict[str, str] | None = None, codes: tuple = (0,)) -> Cost:
    began = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=ROOT, env={**os.environ, **(env or {})}, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in codes:
        sys.exit(f"{' '.join(command)} failed with exit code {process.returncode}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(time.perf_counter() - began, usage.ru_maxrss * unit / 1e6)


def compare(commands: dict[str, Command], rounds: int) -> dict[str, Cost]:
    """Median time and peak memory. The commands take turns, so a slow spell hits them alike."""
    runs = [{name: measure(command) for name, command in commands.items()} for _ in range(rounds)]
    return {
        name: Cost(
            statistics.median(run[name].seconds for run in runs),
            max(run[name].megabytes for run in runs),
        )
        for name in commands
    }


def show(name: str, cost: Cost) -> None:
    print(f"{name:<46}{cost.seconds:8.2f} s{cost.megabytes:7.0f} MB", flush=True)


def target(name: str, value: float, *, at_most: float = 0, at_least: float = 0) -> None:
    met = value <= at_most if at_most else value >= at_least
    bound = f"at most {at_most}" if at_most else f"at least {at_least}"
    print(f"  {name}: {value:.2f} (target: {bound}) {'met' if met else 'MISSED'}", flush=True)
