"""The mathematics of the puzzles that claimdiff's studies recompute."""

__all__: list[str] = []
