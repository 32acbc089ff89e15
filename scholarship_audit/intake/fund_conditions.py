"""One column of conditions in the funds sheet, read against what the applicants answered."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cached_property, partial
from typing import Any

import numpy as np

from scholarship_audit.intake.columns import Columns
from scholarship_audit.intake.fund_cells import (
    ANYONE,
    TICKS,
    by_initial,
    is_on_scale,
    limit_number,
    named_in,
    read_limits,
    read_list,
    slip_for,
    style_key,
)
from scholarship_audit.policy.funds import FundCondition, FundTerms
from scholarship_audit.policy.model import Funds, Policy
from scholarship_audit.policy.names import answers_in, level_key, misspells
from scholarship_audit.problems import Code
from scholarship_audit.stats.arrays import Flags
from scholarship_audit.tables.cells import Cell, lines_of
from scholarship_audit.tables.numbers import NO, YES, AmbiguousNumberError, is_number, means_blank

# With more different numbers than this, a column is a measure, and a bare number in a condition is no code.
_MOST_CODES = 12
_CODE = re.compile(r"\d\d?")
# A value that is so many times rarer than one like it may be a slip.
_RARER = 5


class UnclearError(Exception):
    """A cell that could be read more than one way, with the problem to report.

    `slips` are its doubtful values, each with the one that may be meant; `meant` is the whole cell with those.
    """

    def __init__(self, code: Code, slips: Mapping[str, str] | None = None, meant: str = "") -> None:
        self.code = code
        self.details = {"like": next(iter(slips.values())), "slips": dict(slips), "meant": meant} if slips else {}


class ConditionColumn:
    """The sheet's column under a `heading`, which is about the applicants' `column`."""

    def __init__(self, sheet: Columns, heading: str, applicants: Columns, policy: Policy, funds: Funds) -> None:
        self.sheet = sheet
        self.heading = heading
        self.applicants = applicants
        self.column = funds.asked[heading]
        self.policy = policy
        self.funds = funds
        self.known = set(map(level_key, funds.known))
        decimal = policy.file.decimal or ("." if sheet.table.writes_points else None)
        self.number = partial(limit_number, decimal=decimal)

    def read(self) -> list[FundCondition | None]:
        """Each fund's condition; None where anyone will do, or the cell is at fault."""
        cells = self.sheet.cells(self.heading)
        self.sheet.flag_failed(self.heading, self.sheet.everyone)
        found: list[FundCondition | None] = []
        for code, cell in enumerate(cells.distinct):
            try:
                found.append(self._condition(cell))
            except UnclearError as unclear:
                self.sheet.flag(unclear.code, self.heading, cells.codes == code, about=self.column, **unclear.details)
                found.append(None)
        listed = {level_key(value) for one in found if one for value in one.allowed}
        if listed and self.answers and not listed & {*self.answers, *self.known} and len(listed) > 1:
            rows = cells.where([bool(one and one.allowed) for one in found])
            self.sheet.flag("condition_unmatched", self.heading, rows, about=self.column)
        self._question_limits(found)
        return [found[code] for code in cells.codes]

    def question_answers(self, conditions: list[FundCondition | None], among: Flags) -> None:
        """Flag an applicant's answer that fails a fund for what may be a slip, or passes one on a part of its name."""
        listed = {level_key(value): value for one in conditions if one for value in one.allowed}
        cells = self.applicants.cells(self.column)
        restyled = _restyled_for(conditions, self.answers.keys() - self.known)
        for code, text in enumerate(cells.texts if listed else ()):
            if level_key(text) in {*listed, *self.known} and level_key(text) not in restyled:
                continue
            for answer in self._answers_in(text):
                if near := restyled.get(answer) or self._rare_slip(answer, listed):
                    rows = among & (cells.codes == code)
                    spelt = _spelt_in(text, answer)
                    self.applicants.flag("answer_misspelt", self.column, rows, like=near, answer=spelt)
            if self.is_ticked and self._answers_in(text) != answers_in(text) and listed.keys() & answers_in(text):
                self.applicants.flag("answer_unclear", self.column, among & (cells.codes == code))

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the applicants' column holds numbers: as the policy says, or else as most of its cells do."""
        if section := self.policy.columns.get(self.column):
            return not section.is_category
        if condition := self.policy.eligibility.get(self.column):
            return not condition.allowed
        given = [text for text in self.spelt.values() if not means_blank(text)]
        return self.column not in self.policy.groups and 2 * sum(map(is_number, given)) > len(given)

    @cached_property
    def is_ticked(self) -> bool:
        return any(len(self._answers_in(text)) > 1 for text in self.applicants.cells(self.column).texts)

    @cached_property
    def spelt(self) -> dict[str, str]:
        """Each whole cell of the applicants, by its key."""
        return {level_key(text): text for text in self.applicants.cells(self.column).texts if text}

    @cached_property
    def answers(self) -> Counter[str]:
        """How many applicants gave each answer, by its key."""
        cells = self.applicants.cells(self.column)
        found: Counter[str] = Counter()
        for text, count in zip(cells.texts, cells.counts.tolist(), strict=True):
            found.update(dict.fromkeys(self._answers_in(text) if text else (), count))
        return found

    @cached_property
    def holds_codes(self) -> bool:
        """Whether the applicants' numbers are a few small whole ones, such as years of study."""
        return 0 < len(self.answers) <= _MOST_CODES and all(map(_CODE.fullmatch, self.answers))

    def _question_limits(self, conditions: list[FundCondition | None]) -> None:
        """Flag each distinct cell whose limit shuts everybody out by far, as a lowest GPA of 35 does."""
        merit = self.policy.merit.get(self.column)
        # A fund looks at percentiles, where the file has ranks.
        if not self.is_numeric or self.holds_codes or (merit and merit.within):
            return
        values = self.applicants.numbers(self.column, None, among=~self.applicants.everyone)
        if np.isnan(values).all():
            return
        low = float(np.nanmin(values))
        high = float(np.nanmax(values))
        cells = self.sheet.cells(self.heading)
        far = cells.where([one is not None and _is_out_of_reach(one, low, high) for one in conditions])
        confirmed = cells.where([self.known.issuperset(map(level_key, text.split(";"))) for text in cells.texts])
        self.sheet.flag("limit_off_scale", self.heading, far & ~confirmed, about=self.column, low=low, high=high)

    def _rare_slip(self, answer: str, listed: Mapping[str, str]) -> str | None:
        """The value that funds list, and that an answer which few gave is close to."""
        near = None if answer in listed or answer in self.known else slip_for(answer, listed.values())
        return near if near and _RARER * self.answers[answer] <= max(self.answers[level_key(near)], _RARER) else None

    def _answers_in(self, text: str) -> list[str]:
        """A comma only parts answers that others gave alone: "Arts, Media and Design" is one."""
        parts = answers_in(text)
        is_several = ";" in text or "|" in text or all(part in self.spelt for part in parts)
        return parts if is_several and level_key(text) not in self.known else [level_key(text)]

    def _condition(self, cell: Cell) -> FundCondition | None:
        text = lines_of(cell).strip()
        key = level_key(text)
        if not text or key in map(level_key, self.funds.anyone) or (key in ANYONE and key not in self.answers):
            return None
        if key in ANYONE and key not in self.known:
            raise UnclearError("condition_or_anyone")
        try:
            if self.is_numeric:
                return self._of_numbers(cell, text)
            if key not in self.answers and key not in self.known and read_limits(text, self.number):
                raise UnclearError("limit_on_text")
        except AmbiguousNumberError:
            raise UnclearError("ambiguous_number") from None
        except ValueError:
            if self.is_numeric:
                raise UnclearError("limit_unclear") from None
        return self._of_values(text)

    def _of_numbers(self, cell: Cell, text: str) -> FundCondition:
        if limits := read_limits(text, self.number):
            if limits.min is not None and limits.max is not None and limits.min > limits.max:
                raise UnclearError("limit_unclear")
            return limits
        if level_key(text) in YES | NO and self.answers.keys() <= {"0", "1"}:
            return self._of_values(text)
        # "3" among years of study is the third year, and "1,2" the first two. Among grades, it is hardly ever just 3.
        parts = [part for part in re.split("[;\n,]" if self.holds_codes else "[;\n]|, ", text) if part.strip()]
        numbers = [self.number(part) if isinstance(cell, str) else Decimal(text) for part in parts]
        if len(numbers) == 1 and self.heading in (*self.funds.at_least, *self.funds.at_most):
            is_least = self.heading in self.funds.at_least
            return FundCondition(min=numbers[0]) if is_least else FundCondition(max=numbers[0])
        are_whole = all(number % 1 == 0 for number in numbers) and not any("." in key for key in self.answers)
        if not (are_whole and (self.holds_codes or len(numbers) > 1)) and level_key(text) not in self.known:
            raise UnclearError("limit_unclear")
        return FundCondition(allowed=tuple(f"{number.normalize():f}" for number in numbers))

    def _of_values(self, text: str) -> FundCondition:
        group = self.policy.groups.get(self.column)
        members = {level_key(name): values for name, values in group.members.items()} if group else {}
        allowed: list[str] = []
        slips: dict[str, str] = {}
        values = read_list(text, {*self.answers, *self.known, *members})
        for value in values:
            key = level_key(value)
            is_no = key in NO and (not key.isdigit() or self.answers.keys() <= YES | NO)
            if is_no and key not in self.known and self.answers.keys() & YES:
                raise UnclearError("condition_or_anyone")
            is_tick = key in TICKS and key not in self.answers and bool(self.answers.keys() & YES)
            same = YES if key in YES or is_tick else NO if key in NO else {key}
            held = [self.spelt.get(answer, value) for answer in sorted(self.answers.keys() & same)]
            if not held and key not in {*self.known, *members}:
                if key not in YES | NO | {*TICKS} and self.answers and self.answers.keys() <= YES | NO:
                    raise UnclearError("condition_or_anyone")
                others = [self.spelt.get(answer, answer) for answer, _ in self.answers.most_common()]
                if near := slip_for(value, others) or named_in(value, others) or by_initial(value, others):
                    slips[value] = near
            allowed += [*(held or [value]), *members.get(key, ()), *self._also_written(key)]
        if slips:
            # "All except Law" holds "Law", and is far from meaning it.
            are_slips = all(
                misspells(value, near) or style_key(value) == style_key(near) for value, near in slips.items()
            )
            meant = "; ".join(slips.get(value, value) for value in values)
            raise UnclearError("condition_misspelt", slips, meant if are_slips else "")
        more: dict[str, Any] = {}
        if self.is_ticked:
            whole = [text for key, text in self.spelt.items() if key in self.known and text not in allowed]
            more = {"ticked": "any", "excluded": tuple(sorted(whole))}
        return FundCondition(allowed=tuple(dict.fromkeys(allowed)), **more)

    def _also_written(self, key: str) -> list[str]:
        """The applicants' answers that the policy takes for this one."""
        given = {*self.answers, *self.spelt}
        return [
            written
            for written, meant in self.funds.same.items()
            if level_key(written) in given and key in map(level_key, meant.split(";"))
        ]


def not_given(funds: Iterable[FundTerms], column: str, cells: Iterable[str], policy: Policy) -> dict[str, list[str]]:
    """By fund, the values that it lists for a column and that are in none of the applicants' `cells`."""
    group = policy.groups.get(column)
    given = {key for text in cells for key in (level_key(text), *answers_in(text))}
    given.update(map(level_key, group.members if group else ()))
    listed = {fund.name: fund.conditions[column].allowed for fund in funds if column in fund.conditions}
    found = {name: [value for value in values if level_key(value) not in given] for name, values in listed.items()}
    return {name: values for name, values in found.items() if values}


def _is_out_of_reach(condition: FundCondition, low: float, high: float) -> bool:
    """Whether a condition lies beyond one end of these values, and is not even on their scale."""
    if condition.min and condition.min > high:
        return not is_on_scale(float(condition.min), low, high)
    if condition.max and condition.max < low:
        return not is_on_scale(float(condition.max), low, high)
    return False


def _restyled_for(conditions: Iterable[FundCondition | None], answers: Iterable[str]) -> dict[str, str]:
    """The answers that some fund would refuse for their style alone, each with that fund's way of writing it."""
    alike: dict[str, list[str]] = defaultdict(list)
    for answer in answers:
        alike[style_key(answer)].append(answer)
    found: dict[str, str] = {}
    for allowed in dict.fromkeys(one.allowed for one in conditions if one):
        keys = set(map(level_key, allowed))
        found |= {answer: value for value in allowed for answer in alike[style_key(value)] if answer not in keys}
    return found


def _spelt_in(text: str, key: str) -> str:
    """One of a cell's answers, as the cell spells it."""
    return next((part.strip() for part in (text, *re.split("[;|,]", text)) if level_key(part) == key), key)
