"""The kinds of chart: estimates in rows or in order, lines, and a scatter. None relies on colour alone."""

import math
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from scholarship_audit.report.charts.canvas import BLUE, GREY, INK, ORANGE, RULE, WIDTH, Canvas, Chart
from scholarship_audit.wording.words import Words

BAR_COLOURS = {BLUE: "#8fb0cf", ORANGE: "#e5ab80", GREY: "#c3cad3"}
SERIES = (
    (BLUE, "circle", "solid"),
    (ORANGE, "square", "dashed"),
    ("#2c7a6b", "triangle", "dash-dotted"),
    ("#6d4c93", "diamond", "dotted"),
    (GREY, "wedge", "solid"),
)
MOST_SERIES = len(SERIES)
LETTER_WIDTH = 4.3
STEPS_ON_AXIS = 6


@dataclass(frozen=True)
class Row:
    """An estimate with its interval. A row that is not `solid` is drawn hollow; a `heading` row is only its label."""

    label: str
    estimate: float | None = None
    low: float | None = None
    high: float | None = None
    colour: str = BLUE
    solid: bool = True
    heading: bool = False


@dataclass(frozen=True)
class Series:
    """A value per step of the horizontal axis; None leaves a step out."""

    label: str
    values: Sequence[float | None]
    lows: Sequence[float | None] = ()
    highs: Sequence[float | None] = ()


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    kind: int
    solid: bool


def round_ticks(low: float, high: float) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten, from `low` or below to `high` or above."""
    least_step = (high - low) / STEPS_ON_AXIS
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= least_step)
    first = math.floor(round(low / step, 9))
    last = math.ceil(round(high / step, 9))
    return [round(multiple * step, 10) for multiple in range(first, last + 1)]


def _scale(values: Iterable[float | None], start: float, end: float) -> tuple[Callable[[float], float], list[float]]:
    """Round ticks that span the values, and where a value falls between `start` and `end`."""
    known = [value for value in values if value is not None and math.isfinite(value)] or [0]
    low = min(known)
    high = max(known)
    ticks = round_ticks(low, high if high - low > 1e-9 else low + 0.1)
    return lambda value: start + (value - ticks[0]) / (ticks[-1] - ticks[0]) * (end - start), ticks


def _tick(words: Words, value: float, style: str) -> str:
    name = style.removeprefix("+")
    scaled = round(value * 100, 8) if name.startswith(("percent", "points")) else value
    text = words.number(scaled, style.removesuffix(name) + "exact")
    return words.say("{number}%", number=text) if name.startswith("percent") else text


def _wrapped(text: str, room: float) -> str:
    return "\n".join(textwrap.wrap(text, int(room / LETTER_WIDTH), max_lines=2, placeholder="…"))


def rows_chart(
    rows: Sequence[Row],
    words: Words,
    style: str,
    axis: str,
    *,
    origin: float = 0,
    bars: bool = False,
    pitch: float = 15.5,
) -> Chart:
    """Estimates as dots or bars from `origin`, with their intervals. `style` is a number format of `Words`."""
    left = min(205, 16 + LETTER_WIDTH * max((len(row.label) for row in rows if not row.heading), default=0))
    labels = [_wrapped(row.label, WIDTH if row.heading else left - 10) for row in rows]
    heights = [23 if "\n" in label else pitch for label in labels]
    bottom = sum(heights) + 2
    right = WIDTH - 46
    canvas = Canvas(bottom + 27)
    x, ticks = _scale([origin, *(v for row in rows for v in (row.estimate, row.low, row.high))], left + 6, right)
    for tick in ticks:
        canvas.line([x(tick)] * 2, [0, bottom], *((INK, 0.7) if tick == origin else (RULE, 0.4)))
        canvas.text(x(tick), bottom + 7, _tick(words, tick, style), "center", GREY)
    canvas.text(min((left + right) / 2, WIDTH - len(axis) * LETTER_WIDTH / 2), bottom + 20, axis, "center", GREY)
    top = 0.0
    for row, label, height in zip(rows, labels, heights, strict=True):
        y = top + height / 2
        top = top + height
        if row.heading:
            canvas.box(0, y - height / 2 + 2, len(label) * LETTER_WIDTH * 1.1, y + height / 2 - 2, "white")
            canvas.text(0, y, label, bold=True)
            continue
        canvas.text(left - 6, y, label, "right")
        canvas.text(WIDTH - 1, y, words.number(row.estimate, style), "right", bold=row.solid)
        if row.estimate is None:
            continue
        if bars:
            canvas.box(x(origin), y - 4.5, x(row.estimate), y + 4.5, BAR_COLOURS[row.colour if row.solid else GREY])
        if row.low is not None and row.high is not None:
            canvas.line([x(row.low), x(row.high)], [y, y], INK if bars else row.colour, 0.9 if bars else 1.4)
        if not bars:
            canvas.marks([x(row.estimate)], [y], row.colour, filled=row.solid)
    told = (row.label if row.heading else f"{row.label} {words.number(row.estimate, style)}" for row in rows)
    return canvas.chart("; ".join(told))


def _plot_area(
    canvas: Canvas, words: Words, values: Iterable[float | None], style: str, right: float, bottom: float
) -> Callable[[float], float]:
    y, ticks = _scale([0, *values], bottom, 20)
    for tick in ticks:
        canvas.line([34, right], [y(tick)] * 2, *((RULE, 0.4) if tick else (INK, 0.7)))
        canvas.text(29, y(tick), _tick(words, tick, style), "right", GREY)
    return y


def ranked_chart(rows: Sequence[Row], words: Words, style: str, measure: str, ends: tuple[str, str]) -> Chart:
    """More estimates than could be labelled, side by side with their intervals. `ends` name the first and the last."""
    bottom = 160
    canvas = Canvas(bottom + 17)
    y = _plot_area(canvas, words, (v for row in rows for v in (row.estimate, row.low, row.high)), style, WIDTH, bottom)
    canvas.text(0, 6, measure, colour=GREY)
    room = (WIDTH - 36) / len(rows)
    for place, row in enumerate(rows):
        x = 35 + room * (place + 0.5)
        if row.low is not None and row.high is not None:
            canvas.line([x, x], [y(row.low), y(row.high)], row.colour, 0.7)
        if row.estimate is not None:
            canvas.marks([x], [y(row.estimate)], row.colour, filled=row.solid)
    first = f"{ends[0]} ({words.number(rows[0].estimate, style)})"
    last = f"{ends[1]} ({words.number(rows[-1].estimate, style)})"
    canvas.text(34, bottom + 10, first)
    canvas.text(WIDTH - 1, bottom + 10, last, "right")
    return canvas.chart(f"{first}; {last}")


def lines_chart(
    steps: Sequence[str],
    series: Sequence[Series],
    words: Words,
    style: str,
    axis: str,
    measure: str,
    *,
    threshold: float | None = None,
) -> Chart:
    """Up to MOST_SERIES lines over `steps`, each named at its end. `axis` names the steps and `measure` the values."""
    bottom = 152
    right = WIDTH - min(125, 18 + LETTER_WIDTH * max(len(s.label) for s in series))
    room = (right - 34) / len(steps)
    names = [_wrapped(step, max(room, 30)) for step in steps]
    below = 10 * max(name.count("\n") for name in names)
    canvas = Canvas(bottom + 29 + below)
    values = [threshold, *(v for s in series for v in (*s.values, *s.lows, *s.highs))]
    y = _plot_area(canvas, words, values, style, right, bottom)
    canvas.text(0, 6, measure, colour=GREY)
    canvas.text((34 + right) / 2, bottom + 22 + below, axis, "center", GREY)
    for step in range(0, len(steps), math.ceil(24 / room)):
        canvas.text(34 + room * (step + 0.5), bottom + 9 + below / 2, names[step], "center", GREY)
    if threshold is not None:
        canvas.line([34, right], [y(threshold)] * 2, GREY, 0.9, "dotted")
    ends = []
    for number, (one, (colour, shape, dashes)) in enumerate(zip(series, SERIES, strict=False)):
        xs = [34 + room * (step + 0.5) + 3 * (number - (len(series) - 1) / 2) for step in range(len(steps))]
        for at, low, high in zip(xs, one.lows, one.highs, strict=False):
            if low is not None and high is not None:
                canvas.line([at, at], [y(low), y(high)], colour, 0.6)
        points = [(at, y(value)) for at, value in zip(xs, one.values, strict=True) if value is not None]
        if points:
            across, down = zip(*points, strict=True)
            canvas.line(across, down, colour, 1.3, dashes)
            canvas.marks(across, down, colour, shape)
            ends.append((down[-1], _wrapped(one.label, WIDTH - right - 14), colour, shape))
    _name_ends(canvas, ends, right, bottom)
    told = (f"{s.label} {', '.join(words.number(value, style) for value in s.values)}" for s in series)
    return canvas.chart("; ".join(told))


def _name_ends(canvas: Canvas, ends: list[tuple[float, str, str, str]], right: float, bottom: float) -> None:
    """Each name as near its line as the other names allow."""
    ends = sorted(ends)
    heights = [21 if "\n" in label else 12 for _, label, _, _ in ends]
    free = 10.0
    for number, (wanted, label, colour, shape) in enumerate(ends):
        top = min(max(free, wanted - heights[number] / 2), bottom + 6 - sum(heights[number:]))
        free = top + heights[number]
        canvas.marks([right + 6], [(top + free) / 2], colour, shape)
        canvas.text(right + 13, (top + free) / 2, label, colour=colour, bold=True)


def scatter_chart(
    points: Sequence[Point],
    kinds: Sequence[str],
    front: Sequence[Point],
    words: Words,
    styles: tuple[str, str],
    axes: tuple[str, str],
) -> Chart:
    """Points of several kinds, with a line through those of the `front`."""
    bottom = 170
    right = WIDTH - 138
    canvas = Canvas(bottom + 29)
    x, across = _scale([0, *(point.x for point in points)], 40, right - 4)
    y, up = _scale([point.y for point in points], bottom - 4, 20)
    for tick in up:
        canvas.line([34, right], [y(tick)] * 2, RULE, 0.4)
        canvas.text(29, y(tick), _tick(words, tick, styles[1]), "right", GREY)
    for tick in across:
        canvas.text(x(tick), bottom + 7, _tick(words, tick, styles[0]), "center", GREY)
    canvas.text((34 + right) / 2, bottom + 21, axes[0], "center", GREY)
    canvas.text(0, 6, axes[1], colour=GREY)
    canvas.line([x(point.x) for point in front], [y(point.y) for point in front], INK, 0.7)
    looks = [*((colour, shape) for colour, shape, _ in SERIES), (INK, "cross")]
    for kind, name in enumerate(kinds):
        colour, shape = looks[kind % len(looks)]
        for solid in (False, True):
            if some := [point for point in points if (point.kind, point.solid) == (kind, solid)]:
                canvas.marks([x(point.x) for point in some], [y(point.y) for point in some], colour, shape, solid)
        canvas.marks([right + 14], [28 + 25 * kind], colour, shape)
        canvas.text(right + 22, 28 + 25 * kind, _wrapped(name, WIDTH - right - 20), colour=colour)
    return canvas.chart(f"{axes[0]}; {axes[1]}")
