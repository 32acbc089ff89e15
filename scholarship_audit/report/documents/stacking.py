"""Many PDFs from one layout, which is the bulk of the work on each.

Wherever the documents differ, the page has an element of class `stacked` with a child for each of them, all on the same
spot. Each is then written with its own children alone. WeasyPrint has no public way to take a box off a page. Text and
tags are both drawn from these boxes, so what is taken off leaves no trace; a test holds this for the installed version.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from scholarship_audit.report.documents import pdf

Item = TypeVar("Item")


def one_each(
    items: list[Item], page: Callable[[list[Item]], str], styles: tuple[str, ...]
) -> Iterator[tuple[Item, pdf.Printed]]:
    """Each item's PDF, as if it had been laid out alone. `page` gives the HTML of some items together."""
    document = pdf.lay_out(page(items), styles)
    if len(items) == 1:
        yield items[0], pdf.write(document)
        return
    boxes = (box for one in document.pages for box in one._page_box.descendants())
    spots = [box for box in boxes if box.element is not None and "stacked" in box.element.get("class", "").split()]
    if any(len(spot.children) != len(items) for spot in spots):
        # The end of a page has cut a spot in two.
        for item in items:
            yield from one_each([item], page, styles)
        return
    parts = list(zip(*(spot.children for spot in spots), strict=True))
    # The page has left room for the last item. Those that take more lines, or fewer, need another layout.
    room = _heights(parts[-1])
    others: dict[tuple[float, ...], list[Item]] = defaultdict(list)
    for item, own in zip(items, parts, strict=True):
        if (heights := _heights(own)) != room:
            others[heights].append(item)
            continue
        for spot, part in zip(spots, own, strict=True):
            spot.children = [part]
        yield item, pdf.write(document.copy())
    for alike in others.values():
        yield from one_each(alike, page, styles)


def _heights(parts: tuple[Any, ...]) -> tuple[float, ...]:
    return tuple(round(sum(child.margin_height() for child in part.children), 2) for part in parts)
