"""A sheet to draw a chart on, measured in points from its top left corner, and written as SVG.

Charts are labelled directly, so lines, marks and text are all that they need. A plotting library's figures, axes and
ticks would be most of a chart's cost, and would triple the elements that the PDF has to draw.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, tostring

INK, BLUE, ORANGE, GREY, RULE = "#1b2430", "#17456e", "#b4500f", "#566170", "#d3d9e0"
FONT = "Source Sans 3"
WIDTH = 480
TEXT_SIZE = 8.6
DASHES = {"solid": "none", "dashed": "4.5 2", "dash-dotted": "7 2 1.3 2", "dotted": "1.3 2"}
ANCHORS = {"left": "start", "center": "middle", "right": "end"}
# Each mark's outline as an SVG path, from its centre.
MARKS = {
    "circle": "m-2.5 0 a2.5 2.5 0 1 0 5 0 a2.5 2.5 0 1 0 -5 0 z",
    "square": "m-2.5 -2.5 h5 v5 h-5 z",
    "triangle": "m0 -2.5 l2.5 5 h-5 z",
    "wedge": "m0 2.5 l2.5 -5 h-5 z",
    "diamond": "m0 -3.5 l3.5 3.5 l-3.5 3.5 l-3.5 -3.5 z",
    "cross": "m-0.8 -2.5 h1.6 v1.7 h1.7 v1.6 h-1.7 v1.7 h-1.6 v-1.7 h-1.7 v-1.6 h1.7 z",
}


@dataclass(frozen=True)
class Chart:
    """`description` gives the chart's figures to a reader who cannot see it."""

    svg: str
    description: str


@dataclass(frozen=True)
class _Pen:
    colour: str
    width: float
    dashes: str = "solid"
    fill: str = "none"

    def attributes(self) -> dict[str, str]:
        return {
            "stroke": self.colour,
            "stroke-width": str(self.width),
            "stroke-dasharray": DASHES[self.dashes],
            "fill": self.fill,
        }


class Canvas:
    """Shapes are drawn in the order given, and text over them."""

    def __init__(self, height: float) -> None:
        self._height = height
        self._shapes: list[tuple[_Pen, str]] = []
        self._texts: list[Element] = []

    def text(self, x: float, y: float, text: str, align: str = "left", colour: str = INK, bold: bool = False) -> None:
        """Write lines of text, centred on `y`."""
        lines = text.split("\n")
        style = {"text-anchor": ANCHORS[align], "font-weight": "600" if bold else "400", "fill": colour}
        for number, line in enumerate(lines):
            baseline = y + TEXT_SIZE * (0.33 + 1.1 * (number - (len(lines) - 1) / 2))
            element = Element("text", style, x=f"{x:.2f}", y=f"{baseline:.2f}")
            element.text = line
            self._texts.append(element)

    def line(
        self, xs: Sequence[float], ys: Sequence[float], colour: str, width: float = 1, dashes: str = "solid"
    ) -> None:
        if len(xs) > 1:
            self._shapes.append((_Pen(colour, width, dashes), _through(xs, ys)))

    def marks(
        self, xs: Sequence[float], ys: Sequence[float], colour: str, shape: str = "circle", filled: bool = True
    ) -> None:
        pen = _Pen(colour, 1, fill=colour if filled else "white")
        self._shapes += [(pen, f"M{x:.2f} {y:.2f} {MARKS[shape]}") for x, y in zip(xs, ys, strict=True)]

    def box(self, left: float, top: float, right: float, bottom: float, colour: str) -> None:
        outline = _through([left, right, right, left], [top, top, bottom, bottom])
        self._shapes.append((_Pen("none", 0, fill=colour), f"{outline} z"))

    def chart(self, description: str) -> Chart:
        svg = Element(
            "svg",
            {"font-family": f"'{FONT}'", "font-size": str(TEXT_SIZE), "stroke-linejoin": "round"},
            xmlns="http://www.w3.org/2000/svg",
            width=f"{WIDTH}pt",
            height=f"{self._height:g}pt",
            viewBox=f"0 0 {WIDTH} {self._height:g}",
        )
        for pen, shapes in groupby(self._shapes, key=lambda shape: shape[0]):
            SubElement(svg, "path", pen.attributes(), d=" ".join(path for _, path in shapes))
        svg.extend(self._texts)
        return Chart(tostring(svg, encoding="unicode", short_empty_elements=False), description)


def _through(xs: Sequence[float], ys: Sequence[float]) -> str:
    return "M" + " L".join(f"{x:.2f} {y:.2f}" for x, y in zip(xs, ys, strict=True))
