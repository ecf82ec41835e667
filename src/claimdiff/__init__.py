"""Check a research paper's claims by recomputing them.

The interface is the `claimdiff` command. Experiment scripts use `claimdiff.experiment`.
"""

__all__: list[str] = []
