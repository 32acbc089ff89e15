"""The files read under the answers so far, for the questions that only a reading can raise."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from scholarship_audit import clock
from scholarship_audit.award.allocate import allocate
from scholarship_audit.award.fund import TERMS, Fund
from scholarship_audit.award.rule import declared_rule, require_settings
from scholarship_audit.errors import InputError
from scholarship_audit.intake.attached import AttachedTables
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.fields import under_headings
from scholarship_audit.intake.fund_corrections import as_meant
from scholarship_audit.intake.read import accepted, examine
from scholarship_audit.policy.load import parse_policy
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.reviews import are_numbered, fewest_reviews
from scholarship_audit.policy.rule import Rule
from scholarship_audit.problems import Problem
from scholarship_audit.results.preview import SeverityShift
from scholarship_audit.setup.finish import finished
from scholarship_audit.setup.guess import SeenSheet
from scholarship_audit.setup.policy_text import policy_text
from scholarship_audit.setup.state import Setup
from scholarship_audit.tables.table import Table


@dataclass(frozen=True)
class Trial:
    """`zeros` are those that may stand for "not read". `short` files have fewer than two reviews, or than is asked.

    There is a `shift` if the round could be run with those zeros left out, and every file ranked on what it has.
    """

    zeros: tuple[Problem, ...] = ()
    short: tuple[str, ...] = ()
    shift: SeverityShift | None = None


def trial_of(setup: Setup) -> Trial:
    text = policy_text(finished(setup))
    sheets = list(map(id, (*setup.current, *setup.past)))
    return setup.remembered("trial", (text, setup.round_name, sheets), lambda: _tried(setup, text))


def read_otherwise(tables: Sequence[Table], policy: Policy, files: Sequence[AttachedTables]) -> Cohort | None:
    """A round's applicants under the opposite choice about severity, where there is such a choice to make."""
    is_adjusted = policy.scores.adjust == "severity"
    reviewed = [merit for merit in policy.merit.values() if merit.is_reviewed]
    if not any(is_adjusted or not are_numbered(merit.readers) for merit in reviewed):
        return None
    other = _with_scores(policy, adjust="none" if is_adjusted else "severity")
    try:
        return accepted([examine(tables, other, "applicants", files)], other)[0]
    except InputError:
        return None


def _with_scores(policy: Policy, **settings: object) -> Policy:
    """The policy with other settings under [scores]."""
    return policy.model_copy(update={"scores": policy.scores.model_copy(update=settings)})


def severity_shift(plain: Cohort, adjusted: Cohort, policy: Policy, rule: Rule, round_name: str) -> SeverityShift:
    """Whom the rule picks from one file, as it is read with the plain means and with severity taken out."""

    def picked(cohort: Cohort) -> dict[str, str]:
        awards = allocate(cohort, Fund.of(policy, rule, TERMS), policy, round_name)
        facts = awards.eligible.facts.iloc[awards.ranking[awards.advised[awards.ranking]]]
        return dict(zip(facts["id"], facts.get("name", [""] * len(facts)), strict=True))

    before = picked(plain)
    after = picked(adjusted)
    return SeverityShift(
        measured=any(reviews.fit is not None for reviews in adjusted.reviews.values()),
        awards=len(before),
        of_funds=bool(plain.funds),
        gain={who: name for who, name in after.items() if who not in before},
        lose={who: name for who, name in before.items() if who not in after},
    )


def _tried(setup: Setup, text: str) -> Trial:
    try:
        policy = _with_scores(parse_policy(text, draft=True), adjust="none")
    except InputError:
        return Trial()
    doubting = _with_scores(policy, zero=None)
    problems = _read(setup, doubting)[1] + _of_the_past(setup, doubting)
    zeros = tuple(one for one in problems if one.code == "zero_unread")
    lenient = _with_scores(policy, zero=policy.scores.zero or ("unread" if zeros else None), fewest=1)
    plain, problems = _read(setup, lenient)
    trial = Trial(zeros=zeros, short=_short(plain, _with_scores(policy, fewest=max(2, policy.scores.fewest))))
    rule = declared_rule(policy) or setup.adopted
    if problems or policy.undecided or not rule or not rule.suits(policy):
        return trial
    try:
        require_settings(policy, can_learn=True)
        both = accepted([(plain, []), _read(setup, _with_scores(lenient, adjust="severity"))], policy)
        return replace(trial, shift=severity_shift(both[0], both[1], policy, rule, setup.round_name or this_year()))
    except InputError:
        return trial


def this_year() -> str:
    """The name of a round that has none yet."""
    return str(clock.today().year)


def _read(setup: Setup, policy: Policy) -> tuple[Cohort, list[Problem]]:
    files = AttachedTables(scores=_table(setup.reviews, policy), conflicts=_table(setup.conflicts, policy))
    if policy.funds and (funds := _table(setup.funds, policy)):
        files = replace(files, funds=as_meant(funds, policy.funds), choices=_table(setup.choices, policy))
    return examine([sheet.table for sheet in setup.current], policy, "applicants", [files])


def _of_the_past(setup: Setup, policy: Policy) -> list[Problem]:
    files = [AttachedTables(scores=_table(sheet, policy)) for sheet in setup.past_reviews]
    return examine([sheet.table for sheet in setup.past], policy, "history", files)[1] if setup.past else []


def _table(sheet: SeenSheet | None, policy: Policy) -> Table | None:
    return None if sheet is None else under_headings(sheet.table, policy)


def _short(cohort: Cohort, policy: Policy) -> tuple[str, ...]:
    short = np.zeros(len(cohort), dtype=bool)
    for name, reviews in cohort.reviews.items():
        if merit := policy.merit.get(name):
            counts = reviews.counts(len(cohort))
            short |= cohort.finalists & (counts > 0) & (counts < fewest_reviews(policy, merit))
    return tuple(cohort.facts["id"][short]) if "id" in cohort.facts else ()
