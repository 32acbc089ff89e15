"""A template to an archival, accessible PDF: PDF/A-3a and PDF/UA-1."""

import os
import sys
import threading
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from scholarship_audit.cautions import caution
from scholarship_audit.errors import refusal
from scholarship_audit.policy.labels import Labels
from scholarship_audit.problems import Problem
from scholarship_audit.report.documents import unprintable
from scholarship_audit.report.documents.accessible import declare_accessible
from scholarship_audit.report.documents.pages import environment
from scholarship_audit.report.documents.subsetting import speed_up_fallback

TEMPLATES = files("scholarship_audit.templates")
VARIANT = "pdf/a-3a"
# Python does not look where Homebrew keeps Pango on Apple silicon. Naming that folder replaces the usual ones.
MACOS_LIBRARIES = "/opt/homebrew/lib:/usr/local/lib:/usr/lib"

# Pango's font map and the parsed style sheets are shared, and the desk renders from several threads.
_one_at_a_time = threading.RLock()


@dataclass(frozen=True)
class Printed:
    """A PDF, in which each of the `missing` characters is a box."""

    content: bytes
    missing: frozenset[str]


def render(template: str, labels: Labels, *, styles: tuple[str, ...] = ("report.css",), **context: Any) -> bytes:
    """Make a PDF of a template."""
    return print_page(fill(template, labels, **context), labels, styles)


def print_page(html: str, labels: Labels, styles: tuple[str, ...] = ("report.css",), laid_out: Any = None) -> bytes:
    """Make a PDF with no boxes in it. What no font can print is spelled out, and the user is cautioned."""
    printed = write(laid_out or lay_out(html, styles))
    if not printed.missing:
        return printed.content
    quoted = Problem("spelled_out", value=unprintable.first_word(html, printed.missing))
    for problem in (quoted, *unprintable.remedies(printed.missing)):
        caution(problem, labels.policy.language)
    return write(lay_out(legible(html, printed.missing, labels), styles)).content


def legible(html: str, missing: Collection[str], labels: Labels) -> str:
    """Spell out what cannot be printed, under a note for whoever reads the page."""
    spelled = unprintable.spelled_out(html, missing)
    if spelled == unicodedata.normalize("NFC", html):
        return html
    note = labels.words.say("A character that could not be printed is shown by its Unicode number: [U+…].")
    return spelled.replace("</body>", f'<p class="small">{note}</p></body>')


def fill(template: str, labels: Labels, **context: Any) -> str:
    page = environment(labels.words.language).get_template(template)
    return page.render(labels=labels, policy=labels.policy, **context)


def lay_out(html: str, styles: tuple[str, ...] = ("report.css",)) -> Any:
    """WeasyPrint's document, whose pages can be counted or split before they are written."""
    with _one_at_a_time:
        weasyprint, fetcher, fonts = engine()
        page = weasyprint.HTML(string=html, url_fetcher=fetcher)
        sheets = [_style_sheet(name) for name in ("fonts.css", *styles)]
        return page.render(font_config=fonts, stylesheets=sheets, pdf_variant=VARIANT)


def write(document: Any) -> Printed:
    """Write laid-out pages as they are. Only the drawing tells which glyphs no font had."""
    with _one_at_a_time:
        content = bytes(document.write_pdf(pdf_variant=VARIANT, finisher=declare_accessible))
    return Printed(content, frozenset(chr(number) for font in document.fonts.values() for number in font.missing))


@cache
def engine() -> tuple[Any, Any, Any]:
    """WeasyPrint, a fetcher that serves the bundled fonts and inline pictures alone, and the font configuration."""
    if sys.platform == "darwin":
        os.environ.setdefault("DYLD_FALLBACK_LIBRARY_PATH", MACOS_LIBRARIES)
    try:
        import weasyprint
    except OSError as error:
        raise refusal("no_pango") from error
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    speed_up_fallback()
    fonts = {f"bundled:{font.name}": font for font in (TEMPLATES / "fonts").iterdir()}

    class Bundled(URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: Any = None) -> Any:
            if url in fonts:
                return URLFetcherResponse(url, fonts[url].read_bytes())
            return super().fetch(url, headers)

    return weasyprint, Bundled(allowed_protocols=["data"]), FontConfiguration()


@cache
def _style_sheet(name: str) -> Any:
    weasyprint, fetcher, fonts = engine()
    return weasyprint.CSS(string=(TEMPLATES / name).read_text("utf-8"), url_fetcher=fetcher, font_config=fonts)
