"""The compliance report: the duty checklist, the text of a notice at collection, and an inventory of the data."""

from collections.abc import Iterator, Sequence

from scholarship_audit.law.duties import Duty, Held, RoundFacts
from scholarship_audit.policy.automation import score_sets_amounts
from scholarship_audit.policy.funds import GENERAL, under_rule
from scholarship_audit.policy.labels import Labels
from scholarship_audit.policy.model import Policy
from scholarship_audit.report.documents import pdf
from scholarship_audit.report.sentences import duty_words
from scholarship_audit.wording.words import message


def render_compliance(
    duties: Sequence[Duty], facts: RoundFacts | None, held: Sequence[Held], labels: Labels, today: str
) -> bytes:
    required, optional = questions(labels.policy)
    return pdf.render(
        "compliance.html",
        labels,
        date=today,
        duties=duties,
        facts=facts,
        held=held,
        wording=duty_words,
        inventory=list(inventory(labels)),
        by_score=score_sets_amounts(labels.policy),
        reviewed=[name for name, merit in labels.policy.merit.items() if merit.is_reviewed],
        stages=list(map(labels.stage, labels.policy.stages)),
        for_funds=_for_funds(labels.policy),
        required=required,
        optional=optional,
    )


def questions(policy: Policy) -> tuple[list[str], list[str]]:
    """Sort what applicants are asked into the columns without which a round stops, and those that may be blank."""
    own = [name for name, merit in policy.merit.items() if not merit.is_judged]
    general = under_rule(policy, GENERAL).merit
    needed = [
        *(name for name in own if name in general),
        *policy.eligibility,
        policy.budget.pool,
        policy.budget.amount_column,
    ]
    required = [name for name in dict.fromkeys(needed) if name]
    others = [*policy.groups, *policy.context, *policy.screen, *_for_funds(policy)]
    optional = dict.fromkeys([*(name for name in others if name not in policy.merit), *own])
    return required, [name for name in optional if name not in required]


def _for_funds(policy: Policy) -> tuple[str, ...]:
    return policy.funds.columns if policy.funds else ()


def _panels(policy: Policy) -> list[str]:
    """The columns that say which panel ranked a file, but for any that the record stores for another purpose."""
    stored = (*policy.groups, *policy.columns, *policy.eligibility, policy.budget.pool, policy.scores.reader)
    return [merit.within for merit in policy.merit.values() if merit.within and merit.within not in stored]


def inventory(labels: Labels) -> Iterator[tuple[list[str], str, bool]]:
    """Every column that the policy has read: their names, what they are for, and whether the record stores them."""
    policy, people = labels.policy, labels.policy.applicants
    readers = [name for merit in policy.merit.values() for name in merit.readers]
    is_scored = bool(policy.rubric)
    review_keys = [name for name in (policy.scores.id, policy.scores.status) if is_scored and name != people.id]
    kinds: list[tuple[Sequence[str | None], str, bool]] = [
        ([people.id, people.person], message("To find an applicant’s file"), True),
        ([*people.names, people.email, people.language], message("Letters and look-ups; never analysed"), True),
        (list(policy.merit), message("To work out the score"), True),
        (readers, message("Readers’ scores, and their average"), True),
        (policy.rubric, message("Readers’ marks. The record keeps each review’s total, not its parts"), True),
        (review_keys, message("To match a review to its file, and to tell whether it counts"), False),
        (
            [policy.scores.reader] if is_scored else [],
            message("Readers’ names, to check the scoring. Only in the readers’ workbook, which a purge destroys"),
            True,
        ),
        (_panels(policy), message("To turn a rank into a percentile of its panel"), False),
        (
            [stage.column for stage in policy.stages.values()],
            message("People’s decision at each stage. The record keeps the stage at which an application stopped"),
            True,
        ),
        ([*policy.eligibility, people.status], message("To decide who is in the competition"), True),
        (_for_funds(policy), message("To decide which funds an applicant can have"), True),
        ([policy.budget.pool, policy.budget.amount_column], message("To apply the budget"), True),
        (list(policy.groups), message("To compare award rates between groups; never in the score"), True),
        ([*policy.context, *policy.screen], message("To audit the decisions; never in the score"), True),
        (
            [people.decision],
            message("The committee’s decision; that of past rounds is kept in totals only"),
            policy.decided_by == "committee",
        ),
        ([people.round, policy.outcome.column if policy.outcome else None], message("To audit past rounds"), False),
    ]
    for columns, purpose, stored in kinds:
        if names := [labels.column(column) for column in dict.fromkeys(columns) if column]:
            yield names, labels.words.say(purpose), stored
