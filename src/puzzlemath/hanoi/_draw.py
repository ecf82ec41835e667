"""Towers as SVG."""

from collections.abc import Sequence

from puzzlemath._svg import FAINT, INK, panels, text
from puzzlemath.hanoi._moves import State


def towers_svg(steps: Sequence[tuple[str, State]], *, columns: int = 2) -> str:
    """Labelled states side by side, with the pegs numbered."""
    disks = max(len(state) for _, state in steps)
    gap, floor = 16 * disks + 36, 14 * disks + 24

    def drawing(state: State) -> str:
        parts = []
        for peg in range(3):
            x = gap * peg + gap // 2 + 30
            post = f"M{x} 8V{floor}m{4 - gap // 2} 0h{gap - 8}"
            parts.append(f'<path d="{post}" stroke="{FAINT}" stroke-width="4"/>')
            stack = [disk for disk in range(len(state), 0, -1) if state[disk - 1] == peg]
            parts += [
                f'<rect x="{x - 8 * disk - 6}" y="{floor - 14 * level - 1}" '
                f'width="{16 * disk + 12}" height="12" rx="5" fill="{INK}"/>'
                for level, disk in enumerate(stack, 1)
            ]
            parts.append(text(x, floor + 18, str(peg), 13))
        return "".join(parts)

    drawings = [(label, drawing(state)) for label, state in steps]
    return panels(drawings, 3 * gap + 60, floor + 22, columns)
