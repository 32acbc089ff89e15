"""Everybody before the allocator again: for a place that came free, or for one file with other values."""

from collections.abc import Iterator, Mapping

from scholarship_audit.award.candidates import Candidates
from scholarship_audit.award.funds import Holdings, choose, share_out
from scholarship_audit.casework.fund_board import FundBoard, closed_to
from scholarship_audit.casework.standings import Judgement


def next_in_line(board: FundBoard, funds: list[str]) -> Iterator[tuple[str, str]]:
    """The ids of those whom the rule gives these funds' free places, each with the fund's name."""
    if not funds:
        return
    standings = board.standings
    ids = standings.roll.entrants.ids
    rows = standings.roll.entrants.rows
    corrected = {who: now.corrected for who, now in board.moved.items() if now.corrected}
    changed = {who: standings.judge(standings.person(who), own) for who, own in corrected.items()}
    candidates = _candidates(board, changed)
    holdings = Holdings.before_any(board.caps, candidates)
    for holders in board.holders.values():
        for who, award in holders.items():
            holdings.give(rows[who], award.amount)
    for name in funds:
        closed = {who for who, now in board.moved.items() if now.has_left or name in closed_to(now)}
        closed.update(board.holders[name])
        line = (row for row in candidates.line(board.funds[name]) if ids[row] not in closed)
        yield from ((ids[row], name) for row in choose(board.funds[name], line, holdings, board.purse(name)))


def would_have_won(board: FundBoard, who: str, judged: Judgement) -> list[str]:
    """The funds that the round would have given this file, with the other files and the funds' order as sealed."""
    candidates = _candidates(board, {who: judged})
    chosen = share_out(list(board.funds.values()), candidates.line, Holdings.before_any(board.caps, candidates))
    row = board.standings.roll.entrants.rows[who]
    return [name for name, own in zip(board.funds, chosen, strict=True) if row in own]


def _candidates(board: FundBoard, changed: Mapping[str, Judgement]) -> Candidates:
    """As sealed, but for some files."""
    entrants = board.standings.roll.entrants
    rows = entrants.rows
    values = {column: list(own) for column, own in entrants.values.items()}
    in_play = list(entrants.ranked)
    for who, judged in changed.items():
        in_play[rows[who]] = judged.score is not None
        for column, value in judged.values.items():
            values[column][rows[who]] = value
    return Candidates(list(map(board.standings.ticket, entrants.ids)), values, in_play)
