"""Paragraphs, tables and JSON on standard output."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence

import typer


def printable(text: str) -> str:
    """Without control characters, which a terminal would obey."""
    return "".join(character if character.isprintable() or character in "\u00a0\u202f" else " " for character in text)


def paragraph(text: str, indent: str = "", *, bold: bool = False) -> None:
    """Wrapped to the terminal. A path or a hash stays whole."""
    width = min(100, shutil.get_terminal_size().columns - 1)
    wrapper = textwrap.TextWrapper(width, indent, " " * len(indent), break_long_words=False, break_on_hyphens=False)
    typer.secho(wrapper.fill(printable(text)), bold=bold)


def print_columns(rows: list[tuple[str, ...]], right: tuple[int, ...] = ()) -> None:
    """A plain table under a bold first row. It costs no import, which a look-up cannot afford."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        padded = (cell.rjust(widths[n]) if n in right else cell.ljust(widths[n]) for n, cell in enumerate(row))
        typer.secho("  " + "   ".join(padded).rstrip(), bold=not number)


def print_json(value: object, /, **more: object) -> None:
    """Print JSON values; or a typed value, after any `more` keys."""
    from scholarship_audit.serial import dumped, to_json

    values = value if isinstance(value, dict) else dumped(value)
    sys.stdout.buffer.write(to_json(more | values if more else values).encode())


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A table whose long cells are folded to fit the terminal."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(
        *(Column(printable(h), overflow="fold") for h in headings), box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False
    )
    for row in rows:
        table.add_row(*map(printable, row))
    # A file's text is never taken for rich's markup.
    Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 120).print(table)
