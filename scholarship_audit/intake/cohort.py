"""Validated applicants: what intake hands to everything else."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scholarship_audit.intake.reviews import Reviews
from scholarship_audit.policy.funds import FundTerms
from scholarship_audit.results.inputs import Conversion, Source, Stray
from scholarship_audit.stats.arrays import Flags


@dataclass(frozen=True)
class OutOf:
    """Under a file's `heading`, the scores of the policy's `column` are written as so many out of `top`."""

    column: str
    file: str
    heading: str
    top: Decimal


@dataclass(frozen=True)
class Cohort:
    """One row per applicant in each of three frames, indexed 0 to n - 1, sorted by id and then by every kept column.

    `values`: the policy's merit, context, screen and eligibility columns under their policy names, in their own units
    (not logged, not capped; readers' scores averaged to four decimals; ranks as percentiles). A number is float64,
    NaN if blank; a category is categorical with text levels, missing if blank. A group column with an eligibility
    condition is here too.

    `groups`: one categorical per group column, never missing. Its categories are the groups that occur: the reference
    first, NOT_STATED last.

    `facts` always has these:
        row        int, as the spreadsheet numbers it
        standing   categorical: "active", "withdrawn", "ineligible" (by status or by a condition) or "ignored"
    and these where the policy names them and the file has them:
        id, person, name, email    text, "" if blank
        decision   int8: 1 awarded, 0 refused or alternate, -1 none (never for an active row)
        alternate  bool, if the policy lists values for it
        outcome    int8: 1 success, 0 failure, -1 not known
        round      categorical text; the file's name where a history comes in several files without that column
        sheet      categorical text, where a round's applicants are on several sheets
        language   "en", "fr" or ""
        pool       categorical, spelt as in budget.pools; after those, in a history, any pool that has no places today
        amount     float64, NaN if blank; in a round, that is only beside a committee's refusal or alternate
        fails_condition  bool, for a round's applicants: ineligible by a condition, and not by their status
        stopped_at int8, if the policy has stages: the number, from 1, of the one that they did not pass; 0 if they
                   passed all, or are not in the competition; in a history, -1 where it is not known

    `reviews`: for each criterion that readers scored, the reviews behind its mean in `values`.

    `funds`: the rows of a funds sheet, by name. The columns that they ask about are in `values`, as is outside aid.
    `choices`: where a committee gave them out, a row per award or alternate, with the applicant's row as `file`, the
    `fund`'s name, the `status` and a Decimal `amount`. `decision` and `amount` in `facts` then sum these up.

    `set_aside`: by column, the rows whose value an audit has made blank although it may be true.

    The applicants came `from_workbook` if their file has sheets, whatever its name.
    """

    values: pd.DataFrame
    groups: pd.DataFrame
    facts: pd.DataFrame
    sources: tuple[Source, ...] = ()
    strays: tuple[Stray, ...] = ()
    reviews: dict[str, Reviews] = field(default_factory=dict)
    funds: tuple[FundTerms, ...] = ()
    choices: pd.DataFrame | None = None
    conversions: tuple[Conversion, ...] = ()
    out_of: tuple[OutOf, ...] = ()
    from_workbook: bool = False
    set_aside: dict[str, Flags] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.facts)

    @property
    def active(self) -> Flags:
        """Who was in the competition."""
        return np.asarray(self.facts["standing"] == "active")

    @property
    def finalists(self) -> Flags:
        """Those in the competition who did not stop at a stage before the decision."""
        return np.asarray(self.active & (self.facts.get("stopped_at", 0) <= 0))

    @property
    def awarded(self) -> Flags:
        """Who was awarded, according to the file."""
        return np.asarray(self.facts["decision"] == 1)

    def file_of(self, place: int) -> str | None:
        """The name that a problem gives the file of a round's applicant: with their sheet, if there are several."""
        files = [source.file for source in self.sources if source.role == "applicants"]
        if "sheet" in self.facts:
            sheet = self.facts["sheet"].iloc[place]
            files = [file for file in files if file == sheet or file.endswith(f" ({sheet})")]
        return next(iter(files), None)

    def sample(self, most: int, seed: int) -> Self:
        """Those in the competition; or, where there are more than `most`, a random sample of them."""
        rows = np.flatnonzero(self.active)
        if len(rows) > most:
            rows = np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))
        return self.take(rows)

    def take(self, rows: Flags | NDArray[np.intp]) -> Self:
        """Some of the applicants. Categories are kept, so a group may now be empty."""
        if rows.dtype == bool and rows.all():
            return self
        values, groups, facts = (f.iloc[rows].reset_index(drop=True) for f in (self.values, self.groups, self.facts))
        reviews = {name: own.take(np.arange(len(self))[rows], len(self)) for name, own in self.reviews.items()}
        choices = self.choices
        if choices is not None:
            places = pd.Index(np.arange(len(self))[rows]).get_indexer(pd.Index(choices["file"]))
            choices = choices.assign(file=places)[places >= 0].sort_values(["file", "fund"], ignore_index=True)
        set_aside = {name: own[rows] for name, own in self.set_aside.items()}
        return replace(
            self, values=values, groups=groups, facts=facts, reviews=reviews, choices=choices, set_aside=set_aside
        )
