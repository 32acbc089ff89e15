"""Corrected values as somebody types them, held to what intake asks of a file."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from decimal import Decimal

from scholarship_audit.award.fund_answers import conditions_on, fund_answer
from scholarship_audit.award.reviews import STRUCK, ReviewKey
from scholarship_audit.award.typed_percentile import read_percentile
from scholarship_audit.errors import InputError
from scholarship_audit.intake.ticked import is_doubtful, unlisted_answers
from scholarship_audit.policy.labels import Labels, is_percentile
from scholarship_audit.policy.model import Condition, Policy
from scholarship_audit.policy.names import Listed, fold, heading_key, nearest
from scholarship_audit.policy.reviews import TOTAL_DECIMALS
from scholarship_audit.policy.rule import Rule
from scholarship_audit.problems import Code, Problem
from scholarship_audit.results.funds import FundsAllocation
from scholarship_audit.tables.failed_cells import has_failed
from scholarship_audit.tables.numbers import NO, YES, AmbiguousNumberError, parse_amount, parse_number
from scholarship_audit.tables.scores import read_score
from scholarship_audit.wording.words import LANGUAGES, Words

Corrections = dict[str, float | str]


def correctable(policy: Policy) -> list[str]:
    """Every column that can be tried, including those that turn out to change nothing."""
    names = (*policy.columns, *policy.eligibility, *policy.groups, policy.budget.pool, policy.budget.amount_column)
    asked = policy.funds.columns if policy.funds else ()
    return list(dict.fromkeys(name for name in (*names, *asked) if name))


def read_corrections(
    typed: Mapping[str, str], rule: Rule, policy: Policy, funds: FundsAllocation | None = None
) -> Corrections:
    """Read typed values, or raise every problem. A column goes by its name or label, a review by its `ReviewKey`."""
    found: Corrections = {}
    problems: list[Problem] = []
    named_rules = funds.rules.values() if funds else ()
    rule = replace(rule, criteria=tuple(criterion for own in (rule, *named_rules) for criterion in own.criteria))
    for name, text in typed.items():
        try:
            column = typed_column(name, policy)
            review = ReviewKey.parse(column)
            if column in found:
                raise _refusal("corrected_twice", column, text)
            if not (text := " ".join(text.split())):
                raise _refusal("correction_blank", column, text)
            if has_failed(text):
                raise _refusal("typed_error", column, text)
            if review:
                found[column] = _review(review, text, rule, policy)
                continue
            asked = conditions_on(column, funds)
            if _is_number(column, policy, asked):
                found[column] = _number(column, text, rule, policy)
            else:
                found[column] = _level(column, fund_answer(column, text, asked, policy), rule, policy)
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(problems, policy.language)
    return found


def pool_of(value: str, policy: Policy) -> str | None:
    """The pool that a value of the pool column stands for."""
    group = policy.groups.get(policy.budget.pool or "")
    members = group.members if group else {}
    pools = {held: pool for pool in reversed(policy.budget.pools) for held in (pool, *members.get(pool, ()))}
    found = Listed(pools).find(value)
    return None if found is None else pools[found]


def typed_column(name: str, policy: Policy) -> str:
    """The column that a typed name or label stands for; or the review, by its `ReviewKey.name`."""
    columns = correctable(policy)
    if name in columns:
        return name
    if review := ReviewKey.parse(name):
        return review._replace(column=_reviewed_column(review.column, policy)).name
    languages = [Labels(policy, Words(code)) for code in LANGUAGES]
    labelled = {label(column): column for own in languages for label in (own.column, own.title) for column in columns}
    known = {heading_key(key): column for key, column in (labelled | dict(zip(columns, columns, strict=True))).items()}
    if heading_key(name) in known:
        return known[heading_key(name)]
    for column, merit in policy.merit.items():
        if heading_key(name) in map(heading_key, merit.readers):
            raise _refusal("correct_the_mean", name, column)
    raise InputError([Problem("not_held", value=name, details={"choices": columns}, suggestion=nearest(name, columns))])


def typed_range(column: str, policy: Policy) -> tuple[Decimal, Decimal] | None:
    """The range that the policy declares for a column, wherever it does."""
    if is_percentile(column, policy):
        return policy.merit[column].bounds
    if column == policy.budget.amount_column and policy.budget.amount_range:
        return policy.budget.amount_range
    if (condition := policy.eligibility.get(column)) and condition.range:
        return condition.range
    if policy.funds and column in policy.funds.ranges:
        return policy.funds.ranges[column]
    return policy.columns[column].bounds if column in policy.columns else None


def _reviewed_column(name: str, policy: Policy) -> str:
    """The criterion of a review. It need not be named where readers score only one."""
    reviewed = [column for column, merit in policy.merit.items() if merit.is_reviewed]
    if not reviewed:
        raise InputError([Problem("nothing_reviewed")])
    if not name and len(reviewed) == 1:
        return reviewed[0]
    if not name or (column := typed_column(name, policy)) not in reviewed:
        raise InputError([Problem("which_criterion", details={"choices": reviewed})])
    return column


def _review(review: ReviewKey, text: str, rule: Rule, policy: Policy) -> float | str:
    """A review's total, or STRUCK. People type 0 for a review that should not count, so that is asked about."""
    if text.lower() == STRUCK and not review.added:
        return STRUCK
    total = round(_number(review.column, text, rule, policy), TOTAL_DECIMALS)
    if total == 0 and policy.scores.zero != "score" and not text.endswith("!"):
        raise _refusal("typed_zero_review", review.column, text)
    return total


def _is_number(column: str, policy: Policy, asked: Collection[Condition]) -> bool:
    if column in policy.columns:
        return not policy.columns[column].is_category
    if column in policy.eligibility:
        return not policy.eligibility[column].allowed
    return _is_money(column, policy) or any(not condition.allowed for condition in asked)


def _is_money(column: str, policy: Policy) -> bool:
    return column in (policy.budget.amount_column, policy.funds and policy.funds.outside_aid)


def _as_typed(column: str, text: str, policy: Policy) -> Decimal:
    typed = text.removesuffix("!")
    if is_percentile(column, policy):
        if (percentile := read_percentile(typed, policy.merit[column])) is None:
            raise _refusal("typed_not_a_percentile", column, text)
        return percentile
    try:
        return parse_amount(typed) if _is_money(column, policy) else parse_number(typed, policy.file.decimal)
    except AmbiguousNumberError:
        raise _refusal("typed_ambiguous", column, text) from None
    except ValueError:
        return _in_words(column, text, policy)


def _number(column: str, text: str, rule: Rule, policy: Policy) -> float:
    number = _as_typed(column, text, policy)
    limits = typed_range(column, policy)
    if limits and not limits[0] <= number <= limits[1]:
        raise _refusal("typed_out_of_range", column, text, low=limits[0], high=limits[1])
    if _is_money(column, policy) and number < 0:
        raise _refusal("typed_not_positive", column, text)
    for criterion in rule.criteria:
        if criterion.column == column:
            try:
                criterion.points(number)
            except ValueError:
                raise _refusal("typed_not_positive", column, text) from None
    return float(number)


def _in_words(column: str, text: str, policy: Policy) -> Decimal:
    """A yes or a no, or a score such as "4 - Very good" or "8/10"."""
    if fold(text) in YES | NO:
        return Decimal(fold(text) in YES)
    score = read_score(text.removesuffix("!"))
    if score is None or _is_money(column, policy):
        raise _refusal("typed_not_a_number", column, text)
    limits = typed_range(column, policy)
    if limits and score.out_of and score.out_of != limits[1]:
        raise _refusal("typed_other_scale", column, text, low=limits[0], high=limits[1])
    return score.value


def _level(column: str, text: str, rule: Rule, policy: Policy) -> str:
    if column == policy.budget.pool and pool_of(text, policy) is None:
        raise _unknown(column, text, policy.budget.pools)
    for criterion in rule.criteria:
        if criterion.column == column and criterion.levels:
            if (level := Listed(criterion.levels).find(text)) is None:
                raise _unknown(column, text, criterion.levels)
            text = level
    if condition := policy.eligibility.get(column):
        text = _answer(column, text, condition)
    return text


def _answer(column: str, text: str, condition: Condition) -> str:
    """A condition's value, refused wherever it would stop a round."""
    listed = (*condition.allowed, *condition.excluded)
    if (found := Listed(listed).find(text)) is not None:
        return found
    unlisted = [] if condition.admits(text) else unlisted_answers(text, condition)
    if any(condition.excluded or is_doubtful(answer, listed) for answer in unlisted):
        raise _unknown(column, text, listed)
    return text


def _unknown(column: str, text: str, levels: Collection[str]) -> InputError:
    return _refusal("typed_unknown_level", column, text, choices=[level for level in levels if level])


def _refusal(code: Code, column: str, value: str, **details: object) -> InputError:
    return InputError([Problem(code, column=column, value=value, details=details)])
