"""The funds sheet: a row per fund, with its amount, its number of awards, its conditions and its rule."""

from dataclasses import dataclass, field
from decimal import ROUND_DOWN, Decimal

import numpy as np
import pandas as pd

from scholarship_audit.intake.columns import UNKNOWN, Columns
from scholarship_audit.intake.fund_conditions import ConditionColumn
from scholarship_audit.policy.funds import GENERAL, FundCondition, FundTerms, has_general_rule
from scholarship_audit.policy.model import Column, Funds, Policy
from scholarship_audit.policy.names import fold, level_key, nearest
from scholarship_audit.problems import Problem
from scholarship_audit.stats.arrays import Flags, Floats
from scholarship_audit.tables.numbers import means_blank, parse_amount

Sums = list[Decimal | None]


@dataclass(frozen=True)
class FundSheet:
    """The `funds` by name, and how to read each of the applicants' `columns` that they ask about."""

    funds: tuple[FundTerms, ...] = ()
    columns: dict[str, Column] = field(default_factory=dict)


def read_funds(sheet: Columns, applicants: Columns, policy: Policy, funds: Funds, among: Flags) -> FundSheet:
    """Faults are noted in the columns that have them; an applicant's, only `among` those who compete."""
    names = _names(sheet, funds)
    money = read_sums(sheet, funds.money or "")
    stated = _stated_awards(sheet, funds.awards or "")
    amounts = read_sums(sheet, funds.amount) if funds.amount else _equal_parts(sheet, funds, money, stated)
    sheet.flag("fund_amount", _priced_by(funds), np.array([not amount for amount in amounts], dtype=bool))
    awards = _awards(sheet, funds, amounts, money, stated)
    rules = _rules(sheet, policy, funds)
    conditions: list[dict[str, FundCondition]] = [{} for _ in names]
    columns = {}
    for heading, name in funds.asked.items():
        column = ConditionColumn(sheet, heading, applicants, policy, funds)
        own = column.read()
        column.question_answers(own, among)
        columns[name] = Column(kind="number" if column.is_numeric else "category", range=funds.ranges.get(name))
        for row, condition in enumerate(own):
            if condition and (both := _together(conditions[row].get(name), condition)):
                conditions[row][name] = both
            elif condition:
                sheet.flag("conditions_clash", heading, np.arange(len(names)) == row, about=name)
    in_policy = {level_key(name): basis for name, basis in funds.bases.items()}
    bases = sheet.cells(funds.basis or "").by_row()
    terms = (
        FundTerms(
            name=name,
            amount=amounts[row] or Decimal(0),
            awards=awards[row],
            conditions=conditions[row],
            money=money[row],
            rule=rules[row],
            restricted=tuple(column for column in conditions[row] if column in policy.groups),
            basis=bases[row] or in_policy.get(level_key(name), ""),
        )
        for row, name in enumerate(names)
    )
    for name in funds.bases:
        if level_key(name) not in map(level_key, (*names, *funds.left_out)):
            near = nearest(name, names)
            sheet.problems.append(Problem("unknown_fund", sheet.table.file, value=name, suggestion=near))
    return FundSheet(tuple(sorted(terms, key=lambda fund: (fold(fund.name), fund.name))), columns)


def _names(sheet: Columns, funds: Funds) -> list[str]:
    sheet.flag_failed(funds.name, sheet.everyone)
    sheet.flag("fund_unnamed", funds.name, sheet.blank(funds.name))
    names: list[str] = sheet.cells(funds.name).by_row().tolist()
    rows = sheet.table.rows
    first = pd.Series(rows).groupby(list(map(level_key, names))).transform("first").to_numpy()
    sheet.flag("fund_twice", funds.name, first != rows, first=first)
    return names


def read_sums(columns: Columns, heading: str) -> Sums:
    """Each row's sum of money; None where it is blank or at fault."""
    cells = columns.cells(heading)
    columns.flag_failed(heading, columns.everyone)
    sums = [_sum(cell) for cell in cells.distinct]
    unread = [amount is None and not means_blank(text) for amount, text in zip(sums, cells.texts, strict=True)]
    columns.flag("not_a_sum", heading, cells.where(unread))
    return [sums[code] for code in cells.codes]


def _sum(cell: str | float) -> Decimal | None:
    """A formula may leave fractions of a cent."""
    try:
        amount = parse_amount(cell) if isinstance(cell, str) else Decimal(f"{cell:.2f}")
    except ValueError:
        return None
    return amount if amount.is_finite() and amount >= 0 else None


def _stated_awards(sheet: Columns, heading: str) -> Floats:
    """Each row's number of awards; NaN where it is blank or at fault."""
    cells = sheet.cells(heading)
    stated = sheet.numbers(heading, None, among=~sheet.everyone)
    sheet.flag("not_a_count", heading, np.isnan(stated) & ~cells.where(list(map(means_blank, cells.texts))))
    return stated


def _equal_parts(sheet: Columns, funds: Funds, money: Sums, stated: Floats) -> Sums:
    """Each fund's money over its number of awards, rounded down to the cent."""
    sheet.flag("fund_awards", funds.awards or "", np.isnan(stated))
    parts = np.nan_to_num(stated).clip(min=1).astype(int).tolist()
    return [own and (own / n).quantize(Decimal("0.01"), ROUND_DOWN) for own, n in zip(money, parts, strict=True)]


def _priced_by(funds: Funds) -> str:
    return funds.amount or funds.money or ""


def _awards(sheet: Columns, funds: Funds, amounts: Sums, money: Sums, stated: Floats) -> list[int]:
    """As the sheet says; else as many as the fund's money pays for; else, without either column, one."""
    affordable = np.array(
        [np.nan if own is None or not amount else own // amount for own, amount in zip(money, amounts, strict=True)],
        dtype=float,
    )
    heading = funds.awards or funds.money
    if heading is None:
        return [1] * len(amounts)
    sheet.flag_failed(heading, sheet.everyone)
    awards = np.where(np.isnan(stated), affordable, stated)
    has_amount = ~sheet.faulty(_priced_by(funds))
    sheet.flag("fund_awards", heading, has_amount & ~((awards >= 0) & (awards % 1 == 0)))
    sheet.flag("fund_overdrawn", heading, awards > affordable, most=affordable)
    return list(np.nan_to_num(awards).astype(int).tolist())


def _rules(sheet: Columns, policy: Policy, funds: Funds) -> list[str]:
    heading = funds.rule or ""
    names = [GENERAL, *policy.rules]
    labels = [own.label if isinstance(own.label, dict) else {"en": own.label} for own in policy.rules.values()]
    spellings = [[name, *filter(None, label.values())] for name, label in zip(policy.rules, labels, strict=True)]
    found = sheet.meanings(heading, [[GENERAL, *funds.general] if has_general_rule(policy) else [], *spellings])
    sheet.flag_failed(heading, sheet.everyone)
    sheet.flag("rule_needed", heading, (found == UNKNOWN) & sheet.blank(heading), choices=list(policy.rules))
    sheet.flag("unknown_rule", heading, found == UNKNOWN, policy.rules)
    return [names[max(place, 0)] for place in found]


def _together(one: FundCondition | None, other: FundCondition) -> FundCondition | None:
    """A lowest and a highest value from two headings, as one condition. None if the two cannot be joined."""
    if one is None:
        return other
    settings = [own.model_dump(exclude_defaults=True) for own in (one, other)]
    if one.allowed or other.allowed or settings[0].keys() & settings[1].keys():
        return None
    both = FundCondition.model_validate(settings[0] | settings[1])
    return both if (both.min or 0) <= (both.max or 0) else None
