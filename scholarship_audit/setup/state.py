"""A round that is being set up: its files, held in memory, and the policy so far."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar, cast

from scholarship_audit.intake.read import Attached
from scholarship_audit.policy.rule import Rule
from scholarship_audit.setup.attached import ATTACHMENTS
from scholarship_audit.setup.books import Book
from scholarship_audit.setup.guess import SeenSheet
from scholarship_audit.setup.seen import Seen, widest
from scholarship_audit.setup.settings import SECTIONS, Settings, criteria_with, get
from scholarship_audit.setup.values import each_once

T = TypeVar("T")


@dataclass(frozen=True)
class Question:
    """`kind` says how to read the answer, and `key` which setting, or which column and value, it is about.

    One that belongs to a choice, such as a kind of budget, is asked only `when` that is chosen.
    """

    kind: str
    key: tuple[str | int, ...]
    when: str = ""


@dataclass(frozen=True)
class Setup:
    """`books` are the applicants' file and then any past decisions'. Without a `round_name`, only a policy is wanted.

    `base` is the policy that it started from, which may be the round `earlier`'s; `adopted` is the rule in force.
    Columns set `aside` are to be a condition, a pool or an amount. `replies` are the answers that no setting shows.
    The optional files are `attached` under their names in ATTACHMENTS. The `memo` lasts as long as the files do.
    """

    books: tuple[Book, ...]
    settings: Settings
    round_name: str | None
    origin: Literal["guess", "round", "file"] = "guess"
    base: Settings = field(default_factory=dict)
    earlier: str | None = None
    adopted: Rule | None = None
    aside: frozenset[str] = frozenset()
    replies: Mapping[Question, str] = field(default_factory=dict)
    attached: Mapping[str, tuple[Book, ...]] = field(default_factory=dict)
    memo: dict[str, tuple[object, object]] = field(default_factory=dict, compare=False, repr=False)

    @property
    def applicants(self) -> Book:
        return self.books[0]

    @property
    def history(self) -> tuple[Book, ...]:
        return self.books[1:]

    @property
    def files(self) -> list[Book]:
        return [*self.books, *(book for books in self.attached.values() for book in books)]

    @property
    def sources(self) -> Attached:
        """The attached files, as intake and the workflows take them."""
        given: dict[str, Any] = {}
        for name, books in self.attached.items():
            given[name] = [book.source for book in books] if ATTACHMENTS[name].with_history else books[0].source
        return Attached(**given)

    @property
    def has_readers(self) -> bool:
        return any(criteria_with(self.settings, key) for key in ("scored", "readers"))

    @property
    def reviews(self) -> SeenSheet | None:
        """The sheet of this round's scores."""
        return next(iter(self._of_reviews("scores")), None)

    @property
    def past_reviews(self) -> list[SeenSheet]:
        return self._of_reviews("history_scores")

    @property
    def score_sheets(self) -> list[SeenSheet]:
        return [*self._of_reviews("scores"), *self.past_reviews]

    @property
    def conflicts(self) -> SeenSheet | None:
        return next((book.best(()) for book in self.attached.get("conflicts", ())), None)

    @property
    def funds(self) -> SeenSheet | None:
        """The sheet with a row per fund."""
        return next((book.funds(get(self.settings, "funds", "sheet")) for book in self.attached.get("funds", ())), None)

    @property
    def choices(self) -> SeenSheet | None:
        """The sheet of the committee's awards from those funds."""
        return next((book.best(()) for book in self.attached.get("awards", ())), None)

    @property
    def wanted(self) -> list[str]:
        """The columns by which a sheet is known."""
        return [name for section in ("groups", *SECTIONS) for name in self.base.get(section, {})]

    @property
    def current(self) -> list[SeenSheet]:
        """The sheets of this round's applicants."""
        return self.applicants.chosen(self._sheets("sheets"), self.wanted)

    @property
    def past(self) -> list[SeenSheet]:
        return [sheet for book in self.history for sheet in book.chosen(self._sheets("history_sheets"), self.wanted)]

    @property
    def decided(self) -> list[SeenSheet]:
        """The sheets that hold past decisions. A policy may be drafted from those alone."""
        return self.past or [sheet for sheet in self.current if sheet.has_decisions]

    def names(self, name: str) -> list[str]:
        """All the headings that a column of the policy may have."""
        return [name, *(get(self.settings, "headings", name) or ())]

    def seen(self, name: str, sheets: Sequence[SeenSheet] | None = None) -> Seen | None:
        """What some sheets, or all, hold of a column. Years on an earlier scale say nothing of today's."""
        if sheets is None:
            is_rescaled = any(get(self.settings, section, name, "earlier_ranges") for section in SECTIONS)
            sheets = self.current if is_rescaled else [*self.current, *self.past]
        found = [column for sheet in sheets if (column := sheet.under(*self.names(name)))]
        return merged(found) if found else None

    def uses_in(self, sheet: SeenSheet | None, used: Mapping[str, str]) -> dict[str, str]:
        """The use of each column of an attached sheet, under the policy's name for it."""
        if sheet is None:
            return {}
        known = {column.name: name for name in used if (column := sheet.under(*self.names(name)))}
        names = (known.get(heading, heading) for heading in sheet.headings)
        return {name: used.get(name, "unused") for name in names}

    def lacking(self, name: str, sheets: Sequence[SeenSheet]) -> list[SeenSheet]:
        return [sheet for sheet in sheets if not sheet.under(*self.names(name))]

    def remembered(self, name: str, given: object, work: Callable[[], T]) -> T:
        """The result of some slow work on the files, which is done again only when what it is `given` changes."""
        found = self.memo.get(name)
        if found is None or found[0] != given:
            found = self.memo[name] = given, work()
        return cast(T, found[1])

    def _of_reviews(self, name: str) -> list[SeenSheet]:
        return [book.reviews(get(self.settings, "scores", "sheet")) for book in self.attached.get(name, ())]

    def _sheets(self, key: str) -> list[str]:
        return list(get(self.settings, "file", key) or filter(None, [get(self.settings, "file", "sheet")]))


def merged(same: Sequence[Seen]) -> Seen:
    """One column over several sheets. This round's may have an empty decision column, which the history explains."""
    lead = next((column for column in same if column.kind != "empty"), same[0])
    is_unbounded = any(column.apart and not column.range for column in same)
    return replace(
        lead,
        name=same[0].name,
        role="decision" if any(column.role == "decision" for column in same) else lead.role,
        values=tuple(each_once(*(column.values for column in same))),
        extremes=widest(column.extremes for column in same),
        usual=widest(column.usual for column in same),
        range=None if is_unbounded else widest(column.range for column in same),
        apart=tuple(value for column in same for value in column.apart),
    ).without_stretch()
