"""Which of a round's checks a report shows. A round with many groups has hundreds."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import cached_property
from types import ModuleType
from typing import Self

from scholarship_audit.award.allocator import money_for
from scholarship_audit.monitoring.checks import DEFAULTS, owner_and_action
from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences import check_words
from scholarship_audit.report.sentences.check_figures import Figures, budget_figures, figures
from scholarship_audit.report.sentences.record_words import since_the_seal
from scholarship_audit.results.checks import WORST_FIRST, Check, worst
from scholarship_audit.results.current import CurrentRound, MonitoredRound, SealNote
from scholarship_audit.results.document import Document
from scholarship_audit.results.review import ImportedReview
from scholarship_audit.wording.words import UNDEFINED, Words

MOST_SHOWN = 5


@dataclass(frozen=True)
class Topic:
    """All the comparisons of one check. `shown` are those that most need reading, and `rest` counts the others."""

    check: str
    name: str
    status: str
    status_name: str
    shown: tuple[Check, ...]
    rest: dict[str, int]
    owner: str
    action: str

    def lead(self, labels: Labels) -> Iterator[str]:
        """Why the check is at act. A drift that several groups share must not read as the doing of one."""
        first, *others = [check for check in self.shown if check.status == "act"]
        yield check_words.describe(first, labels)
        if self.check == "fund_breaches":
            yield from (check_words.describe(check, labels) for check in others)
        if self.check == "input_drift" and any(
            one.subject == first.subject and one.column == first.column and one.group != first.group for one in others
        ):
            yield labels.words.say("That column has changed outside this group too.")

    def rest_words(self, words: Words) -> Iterator[str]:
        """What a reader should know of the comparisons that are not shown. Those that are fine need no word."""
        if flagged := self.rest.get("act", 0) + self.rest.get("watch", 0):
            yield words.count(
                "One more group or column is outside the range.",
                "{n:count} more groups or columns are outside the range.",
                flagged,
            )
        if "too_few" in self.rest and self.status != "too_few":
            yield words.say("Some groups are too small to check.")


def topics(checks: Iterable[Check], labels: Labels) -> list[Topic]:
    found = []
    for name in DEFAULTS:
        if not (own := sorted((check for check in checks if check.check == name), key=_urgency)):
            continue
        flagged = [check for check in own if check.status in ("act", "watch")]
        shown = own if name == "review_agreement" else flagged or own[:1]
        shown = shown[: MOST_SHOWN if own[0].status == "act" or name == "review_agreement" else 2]
        others = [check.status for check in own[len(shown) :]]
        rest: dict[str, int] = {status: others.count(status) for status in WORST_FIRST if status in others}
        words = labels.words
        title = check_words.check_name(name, words)
        status = check_words.status_name(own[0], words)
        owner, action = owner_and_action(name, labels)
        found.append(
            Topic(
                check=name,
                name=title,
                status=worst(own),
                status_name=status,
                shown=tuple(shown),
                rest=rest,
                owner=owner,
                action=action,
            )
        )
    return found


def with_topics(rounds: Iterable[MonitoredRound], labels: Labels) -> list[tuple[MonitoredRound, dict[str, Topic]]]:
    """Each round with its topics by check. A check that came with a later policy is missing from earlier rounds."""
    return [(one, {topic.check: topic for topic in topics(one.checks, labels)}) for one in rounds]


def _urgency(check: Check) -> tuple[int, bool, float, float]:
    """The worst status first; then what can move an award, the surest, and the largest."""
    value = check.value or 0
    size = 1 - value if check.check in ("impact_ratio", "fund_access") else abs(value)
    unsure = 1 if check.p_value is None or not check.crossed else check.p_value
    return WORST_FIRST.index(check.status), check.excuse is not None, unsure, -size


@dataclass(frozen=True)
class MonitoringChapter:
    """What the monitoring chapter shows. Results hold a review themselves when they replace a draft that had one."""

    checks: Sequence[Check]
    review: ImportedReview | None
    current: CurrentRound | None
    labels: Labels
    spent: Decimal | None = None
    money: Decimal | None = None
    wording: ModuleType = check_words

    @classmethod
    def of(cls, round_: Document | CurrentRound, labels: Labels) -> Self:
        """As a round stood when it was decided, or as it stands today."""
        if isinstance(round_, CurrentRound):
            return cls(round_.checks, round_.review, round_, labels, round_.budget.spent, round_.budget.money)
        allocation = round_.allocation
        spent = allocation.spent if allocation else None
        money = allocation.funds.money if allocation and allocation.funds else money_for(labels.policy.budget)
        return cls(round_.monitoring, round_.review, None, labels, spent=spent, money=money)

    def figures(self, check: Check) -> list[Figures]:
        """A check's value and its accepted range. The budget has a pair for each of its limits."""
        if check.check == "budget":
            return budget_figures(check, self.spent, self.money, self.labels)
        return [figures(check, self.labels)]

    def value(self, check: Check) -> str:
        """The value alone, for a table of several rounds. That table gives the budget's in a row of its own."""
        return "" if check.check == "budget" else figures(check, self.labels).value.replace(UNDEFINED, "")

    @property
    def seal(self) -> SealNote | None:
        return self.current.seal if self.current else None

    @property
    def review_outdated(self) -> bool:
        return any(check.earlier_draft for check in self.checks)

    @cached_property
    def topics(self) -> list[Topic]:
        return topics(self.checks, self.labels)

    def award_counts(self, rounds: Sequence[MonitoredRound]) -> list[tuple[str, list[int]]]:
        return award_counts(rounds, self.labels.words)

    @property
    def budget_changes(self) -> list[str]:
        return list(since_the_seal(self.current, self.labels)) if self.current else []

    def having(self, status: str) -> list[Topic]:
        return [topic for topic in self.topics if topic.status == status]

    @property
    def accepted(self) -> list[Topic]:
        """The checks at act that the committee sealed the round despite. A later blind review is a new warning."""
        if self.seal is None:
            return []
        names = set(self.seal.acts)
        if self.review and datetime.fromisoformat(self.review.at) > datetime.fromisoformat(self.seal.at):
            names.discard("review_agreement")
        return [topic for topic in self.having("act") if topic.check in names]

    @property
    def pending(self) -> list[Topic]:
        """The checks that still call for action."""
        return [topic for topic in self.having("act") if topic not in self.accepted]

    @property
    def headline(self) -> str:
        words = self.labels.words
        if acts := len(self.pending):
            return words.count("{n:count} check calls for action", "{n:count} checks call for action", acts)
        if accepted := len(self.accepted):
            return words.count(
                "The round was sealed despite {n:count} check at “act”",
                "The round was sealed despite {n:count} checks at “act”",
                accepted,
            )
        if watched := len(self.having("watch")):
            return words.count(
                "No check calls for action, and {n:count} is to be watched",
                "No check calls for action, and {n:count} are to be watched",
                watched,
            )
        return words.say("No check calls for action")


def award_counts(rounds: Sequence[MonitoredRound], words: Words) -> list[tuple[str, list[int]]]:
    """A row of awards by round; or, once any has changed, one as sealed and one of today."""
    sealed = [one.budget.sealed for one in rounds]
    if not any(one.budget.has_changed for one in rounds):
        return [(words.say("Awards"), sealed)]
    return [
        (words.say("Awards as sealed"), sealed),
        (words.say("Awards today"), [one.budget.awarded for one in rounds]),
    ]
