"""Chart geometry, in percentages so that the shapes scale with the page and the text does not."""

import math
from dataclasses import dataclass

from console.overview.figures import Chart, Figure, format_count

MAX_TICKS = 7
LEAST_VISIBLE = 1.0  # so that one turn among a million still shows


@dataclass(frozen=True)
class Column:
    figure: Figure
    left: str
    slot: str
    x: str
    width: str
    middle: str
    y: str
    height: str
    has_tick: bool


def bars(chart: Chart) -> list[tuple[Figure, str]]:
    longest = max((figure.size for figure in chart.figures), default=0)
    return [(figure, _percent(_length(figure.size, longest))) for figure in chart.figures]


def columns(chart: Chart) -> tuple[list[Column], list[tuple[str, str]]]:
    """The columns, and the height and label of each grid line."""
    half = _round_up(max(figure.turns for figure in chart.figures) / 2)
    slot, every = 100 / len(chart.figures), math.ceil(len(chart.figures) / MAX_TICKS)
    width = min(slot * 0.7, 6)
    drawn = []
    for index, figure in enumerate(chart.figures):
        height, middle = _length(figure.turns, 2 * half), (index + 0.5) * slot
        lengths = (index * slot, slot, middle - width / 2, width, middle, 100 - height, height)
        left, across, x, wide, centre, y, high = map(_percent, lengths)
        drawn.append(Column(figure, left, across, x, wide, centre, y, high, index % every == 0))
    return drawn, [(_percent(100 - 50 * step), format_count(half * step)) for step in range(3)]


def _length(size: float, longest: float) -> float:
    return max(100 * size / longest, LEAST_VISIBLE) if size > 0 else 0


def _round_up(number: float) -> int:
    unit: int = 10 ** (len(str(math.ceil(number))) - 1)
    return max(math.ceil(number / unit) * unit, 1)


def _percent(number: float) -> str:
    return f"{number:.2f}%"
