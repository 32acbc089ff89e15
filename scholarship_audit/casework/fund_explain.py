"""Where one applicant stands with each of many funds, and why."""

from dataclasses import replace

from scholarship_audit.award.corrections import Corrections
from scholarship_audit.award.explain import Assessment, place
from scholarship_audit.award.funds import Cap
from scholarship_audit.casework.events import Standing
from scholarship_audit.casework.explanation import FundStanding, FundStatus
from scholarship_audit.casework.fund_board import FundBoard, closed_to
from scholarship_audit.casework.fund_claims import due_to
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.casework.standings import Judgement


def as_tried(board: FundBoard, person: Applicant, tried: Corrections) -> Standing:
    """What the rule makes of some values. One that no fund looks at leaves today's standing as it is."""
    now = board.standings.of(person)
    after = replace(now, corrected=now.corrected | tried)
    if not tried or _bearing(board, person, after.corrected) == _bearing(board, person, now.corrected):
        return after
    if board.by_committee:
        return board.restated(person, after)
    due = tuple(now.held.get(award.fund, award) for award in due_to(board, person, after.corrected))
    return board.restated(person, replace(after, funds=due, declined=(), lost=(), has_left=False))


def fund_standings(board: FundBoard, person: Applicant, standing: Standing) -> tuple[FundStanding, ...]:
    """An applicant's standing with each fund that gives anything. One who no longer competes has only their own."""
    judged = board.standings.judge(person, standing.corrected)
    given = closed_to(standing)
    funds = (
        name for name, terms in board.terms.items() if name in given or (terms.awards and judged.score is not None)
    )
    return tuple(_with_fund(board, person, standing, judged, fund) for fund in funds)


def _bearing(board: FundBoard, person: Applicant, corrected: Corrections) -> object:
    """All that the funds look at in a file."""
    judged = board.standings.judge(person, corrected)
    scores = [board.assess(fund, judged.values).score for fund in board.funds]
    return judged.status, judged.score is None, scores, judged.values.get(board.caps.outside_aid or "") or 0


def _with_fund(board: FundBoard, person: Applicant, standing: Standing, judged: Judgement, fund: str) -> FundStanding:
    assessed = board.assess(fund, judged.values)
    award = standing.held.get(fund)
    terms = board.terms[fund]
    found = FundStanding(
        fund=fund,
        amount=award.amount if award else terms.amount,
        rule=terms.rule,
        status=_plain_status(board, standing, fund, assessed) or "below_line",
        failed=assessed.failed,
        missing=assessed.missing,
        score=assessed.score,
    )
    if assessed.score is None or board.by_committee:
        return found
    cap = _cap(board, person, standing, judged, fund)
    # A fund with places left has no line, unless a place only waits to be offered again after an undo.
    is_short = board.is_open(fund) and (cap or found.status != "below_line")
    line = None if is_short else board.line(fund)
    mine = place(assessed.score, board.standings.ticket(person.id))
    reaches = line is None or line.admits(assessed.score, mine[1])
    found = replace(found, cutoff=line.score if line else None)
    if found.status == "below_line" and reaches:
        if cap:
            return replace(found, status="at_cap", cap=cap)
        # The fund came down to them after they had left, or else it has yet to.
        found = replace(found, status=_as_left(standing) if standing.has_left else "alternate")
    others = [position for who, position in board.waiting(fund).items() if who != person.id]
    is_tied = not reaches or any(score == mine[0] for score, _ in others)
    return replace(
        found,
        lottery=assessed.score == found.cutoff and is_tied and (not award or award.via in ("round", "offer")),
        waiting=1 + sum(position < mine for position in others) if found.status == "alternate" else None,
    )


def _as_left(standing: Standing) -> FundStatus:
    return "revoked" if standing.lost else "declined"


def _plain_status(board: FundBoard, standing: Standing, fund: str, assessed: Assessment) -> FundStatus | None:
    """Any that does not turn on the fund's line."""
    if fund in standing.held:
        return "awarded"
    if fund in standing.lost:
        return "revoked"
    if fund in standing.declined:
        return "declined"
    if fund in standing.waiting_for:
        return "alternate"
    if assessed.score is None:
        return "ineligible"
    return "not_chosen" if board.by_committee else None


def _cap(board: FundBoard, person: Applicant, standing: Standing, judged: Judgement, fund: str) -> Cap | None:
    """Today's; or, for somebody who has left, the one that they had reached.

    The funds that chose before this one come first: a smaller award is no reason to have missed a larger one.
    """
    moves = (move.standing for move in reversed(board.standings.state.moves) if move.applicant == person.id)
    earlier = (*moves, board.standings.sealed(person)) if standing.has_left else ()
    in_its_turn = [award for award in standing.funds if board.turns[award.fund] < board.turns[fund]]
    holdings = (in_its_turn, standing.funds, *(one.funds for one in earlier))
    caps = (board.cap_on(held, judged.values, board.terms[fund].amount) for held in holdings)
    return next(filter(None, caps), None)
