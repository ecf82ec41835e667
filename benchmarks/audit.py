"""The audit at 1 MB and at 10 MB: time and memory must grow no faster than the document."""

from pathlib import Path
from tempfile import TemporaryDirectory

from _timing import CLAIMDIFF, Cost, compare, show, target

PARAGRAPH = (
    "計算 1.1：盤には $\\mathbf{33}$ 個の穴があり、そのうち五か所は（０，３）のような端にある。"
    "In Section 2 we make 1,998 trials, and one sixteenth of them match.\n\n"
)
LEDGER = """format = 1
[[claim]]
id = "all"
statement = "The numbers of the paragraph."
kind = "unchecked"
reason = "A benchmark."
stated = [33, 5, [0, 3], 1998, "1/16"]
mentions = { "{0}個" = N, "{1}か所は{2}" = N, "{3} trials" = N, "and {4} of" = N }
"""

with TemporaryDirectory() as folder:
    root, commands = Path(folder), {}
    (root / "paper").mkdir()
    for size in (0, 1, 10):
        copies = max(1, size * 10**6 // len(PARAGRAPH.encode()))
        (root / f"{size}.txt").write_text(PARAGRAPH * copies, "utf-8")
        (root / f"paper/s{size}.toml").write_text(LEDGER.replace("= N", f"= {copies}"), "utf-8")
        audit = ["audit", f"s{size}", f"{folder}/{size}.txt", "--root", folder]
        commands[f"audit, {size} MB"] = [*CLAIMDIFF, *audit]
    costs = compare(commands, rounds=3)

for name, cost in costs.items():
    show(name, cost)
idle, small, large = costs.values()
# Linear growth is 10. Start-up, measured on one paragraph, is taken off; quadratic would be 100.
for i, name in enumerate(Cost._fields):
    target(f"growth in {name}", (large[i] - idle[i]) / (small[i] - idle[i]), at_most=15)
