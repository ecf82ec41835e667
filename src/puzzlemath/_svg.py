"""Pieces of SVG. The text is the same on every machine, and needs no style sheet or id."""

from collections.abc import Sequence
from html import escape

INK, ACCENT, FAINT = "#1f2937", "#b45309", "#d1d5db"


def text(x: int, y: int, words: str, size: int) -> str:
    return f'<text x="{x}" y="{y}" font-size="{size}">{escape(words)}</text>'


def svg(width: int, height: int, title: str, body: str, shrink: int = 1) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width // shrink}" height="{height // shrink}" role="img" '
        f'font-family="sans-serif" text-anchor="middle"><title>{escape(title)}</title>\n'
        f'<rect width="{width}" height="{height}" fill="#fff"/>{body}</svg>\n'
    )


def panels(drawings: Sequence[tuple[str, str]], width: int, height: int, columns: int) -> str:
    """Labelled drawings of one size, in rows."""
    across, down = min(columns, len(drawings)), -(-len(drawings) // columns)
    body = "".join(
        f'<g transform="translate({i % columns * width} {i // columns * (height + 36)})">'
        f"{drawing}{text(width // 2, height + 18, label, 13)}</g>\n"
        for i, (label, drawing) in enumerate(drawings)
    )
    return svg(across * width, down * (height + 36), "; ".join(dict(drawings)), body)
