"""A monitoring check, its default threshold, owner and action, and the rule that gives it a status."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from scholarship_audit.policy.labels import Labels, labels_of
from scholarship_audit.policy.model import CheckName, Policy, Threshold
from scholarship_audit.policy.names import NOT_STATED
from scholarship_audit.results.checks import Check, Unmeasured
from scholarship_audit.stats.arrays import defined
from scholarship_audit.stats.rates import holm
from scholarship_audit.wording.words import message

# A round may have a false alarm once in twenty. Half of that goes to the checks run when it is decided, and a quarter
# to each of the two that come later: the blind review, and the appeals.
ROUND_ALPHA = 0.025
LATER_ALPHA = 0.0125


@dataclass(frozen=True)
class Default:
    threshold: float
    owner: str
    action: str


_CHAIR = message("Committee chair")
_SECRETARY = message("Committee secretary")
DEFAULTS: dict[CheckName, Default] = {
    "budget": Default(
        0,
        _SECRETARY,
        message(
            "In a draft, change the cut-off, the list or the budget. Once the round is sealed, have the difference "
            "approved, or undo any slip."
        ),
    ),
    "fund_breaches": Default(
        0,
        _CHAIR,
        message("Go through the named cases in awards.xlsx. Correct the awards or the files, or record the reason."),
    ),
    "unspent": Default(
        0,
        _SECRETARY,
        message("Check the fund’s conditions and the blanks. Then seek applicants, or ask the donor to widen it."),
    ),
    "rate_gap": Default(
        0.05,
        _CHAIR,
        message("Find the criterion that the gap goes with, and record whether the committee stands by it."),
    ),
    "impact_ratio": Default(0.8, _CHAIR, message("Re-read the group’s files that came closest to an award.")),
    "merit_gap": Default(
        0.05, _CHAIR, message("Give a second reading to the files that the rule picks and the committee passed over.")
    ),
    "money_gap": Default(
        0.1, _CHAIR, message("Look at which funds and amounts the group’s winners got, and record why.")
    ),
    "fund_access": Default(
        0.9, _CHAIR, message("Tell the board, so that new gifts and unrestricted funds can make up for it.")
    ),
    "restricted_funds": Default(
        0,
        _SECRETARY,
        message("Find the deed or the legal advice that allows the restriction, and record it as the fund’s basis."),
    ),
    "input_drift": Default(
        0.25,
        _SECRETARY,
        message(
            "Check the export for a changed unit or form. Verify the files listed in awards.xlsx, then ask whether "
            "the rule still fits."
        ),
    ),
    "unseen_categories": Default(
        0.02, _SECRETARY, message("Correct the spelling in the file, or add the new value to the policy.")
    ),
    "weight_drift": Default(0.25, _CHAIR, message("Ask the committee whether to keep its weights or adopt new ones.")),
    "review_agreement": Default(
        0.7, _CHAIR, message("Have a blind sample read. Where readers and the rule differ, reconsider the criteria.")
    ),
    "reader_severity": Default(
        0.05,
        _CHAIR,
        message("Decide whether to take readers’ severity out, or have the files near the line read again."),
    ),
    "appeals": Default(
        0.02, message("Appeals officer"), message("Look for a common cause, and re-check that group’s other refusals.")
    ),
}

# The rule ranks nobody who stopped at a stage, so it cannot pick their files.
_AT_A_STAGE = message(
    "At the stage where the gap opens, give a second reading to the strongest files that were turned down."
)


def threshold(check: CheckName, policy: Policy) -> float:
    stated = policy.monitoring.get(check, Threshold()).threshold
    return DEFAULTS[check].threshold if stated is None else stated


def owner_and_action(check: CheckName, labels: Labels) -> tuple[str, str]:
    stated = labels.policy.monitoring.get(check, Threshold())
    default = DEFAULTS[check]
    say = labels.words.say
    action = _AT_A_STAGE if check == "merit_gap" and labels.policy.stages else default.action
    return labels.text(stated.owner) or say(default.owner), labels.text(stated.action) or say(action)


def unmeasured(check: CheckName, why: Unmeasured, policy: Policy) -> Check:
    return Check(check, "too_few", unmeasured=why, threshold=threshold(check, policy))


def beyond(value: float | None, limit: float) -> bool:
    """Whether a value's size is over a limit. One that is on it, but for float error, is not."""
    return value is not None and abs(value) > limit + 1e-12


def settle(checks: Iterable[Check], policy: Policy, alpha: float) -> tuple[Check, ...]:
    """Give each check its final status, owner and action.

    Act takes a crossed threshold, and chance ruled out by Holm's method over all the checks that could say act. A check
    that was too small to be relied on may still say it, if what it shows is extreme enough.
    """
    settled = list(checks)
    labels = labels_of(policy)
    # Checks of context never say act, so they are a family apart and cost the others no power.
    for context in (False, True):
        tested = [i for i, c in enumerate(settled) if c.p_value is not None and (c.excuse == "context") == context]
        for i, p_value in zip(tested, holm([settled[i].p_value or 0 for i in tested]), strict=True):
            settled[i] = replace(settled[i], p_value=defined(p_value))
    duties = {name: owner_and_action(name, labels) for name in DEFAULTS}
    return tuple(_with_status(check, alpha, *duties[check.check]) for check in settled)


def _compares_the_unstated(check: Check) -> bool:
    """They are a mix of the other groups, so they make no headline in the audit, and call for no action here.

    A drift among them is another matter: it is in the file, and blames nobody.
    """
    groups = [check.group, *(group for _, group in check.intersection)]
    return NOT_STATED in groups and check.check != "input_drift"


def _with_status(check: Check, alpha: float, owner: str, action: str) -> Check:
    status = check.status
    excuse = check.excuse
    if check.crossed and check.p_value is not None and check.p_value < alpha:
        if not excuse and _compares_the_unstated(check):
            excuse = "not_stated"
        status = "watch" if excuse else "act"
    elif check.crossed:
        status = "watch" if status == "ok" else status
    elif excuse != "no_review":
        excuse = None
    return replace(check, status=status, excuse=excuse, owner=owner, action=action)
