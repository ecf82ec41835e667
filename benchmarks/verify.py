"""`make verify` against the bare cost of its libraries, and the other commands against it."""

import sys

from _timing import MAKE_VERIFY, compare, show, target

costs = compare(
    {
        "imports": [sys.executable, "-c", "import numpy, pandas, galois; galois.GF(4)"],
        "make verify": MAKE_VERIFY,
    },
    rounds=5,
)
for name, cost in costs.items():
    show(name, cost)
verify = costs["make verify"]
target("make verify / imports", verify.seconds / costs["imports"].seconds, at_most=2)
target("make verify, MB in one process", verify.megabytes, at_most=400)
