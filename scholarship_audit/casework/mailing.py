"""Whom the next batch of letters is for, and what each letter holds."""

import datetime
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from scholarship_audit.casework.acceptance import check_acceptance
from scholarship_audit.casework.batches import Contents, check_date, contents_for
from scholarship_audit.casework.events import Letters
from scholarship_audit.casework.explanation import NOTIFIED, Decision
from scholarship_audit.casework.letters import Post
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.casework.standings import Standings


@dataclass(frozen=True, kw_only=True)
class Mailing:
    """Whom to write to. Some have their `own` contents; if it `is_for_all`, the rest have the `general`."""

    post: Post
    decisions: list[Decision]
    own: dict[str, Contents]
    general: Contents
    is_for_all: bool

    @property
    def letters(self) -> list[tuple[Decision, Contents]]:
        return [(one, self.own.get(one.id, self.general)) for one in self.decisions]

    @property
    def accept_by(self) -> dict[str, datetime.date]:
        """By applicant, with a blank id for the rest."""
        offers = ((one.id, contents.accept_by) for one, contents in self.letters if one.status == "awarded")
        return {who if who in self.own else "": date for who, date in offers if date}

    def noted(self, files: Iterable[str]) -> Letters:
        """What the record keeps of these letters."""
        own = self.own
        skipped = self.post.apart.keys() - own.keys() if self.is_for_all else ()
        every = own | {"": self.general} if self.is_for_all else own
        return Letters(
            files=tuple(files),
            dates={who: contents.date for who, contents in own.items()},
            skipped=tuple(sorted(skipped)),
            answers={
                who: tuple(x.resolution for x in one.answers if x.resolution) for who, one in own.items() if one.answers
            },
            answered_only=tuple(who for who, contents in own.items() if contents.answer_only),
            accept_by=self.accept_by,
            copies={who: contents.original for who, contents in every.items() if contents.original},
        )


def mailing_for(
    standings: Standings,
    everybody: Callable[[], Iterable[Applicant]],
    *,
    only: Sequence[str] = (),
    to_all: bool,
    date: datetime.date | None,
    accept_by: datetime.date | None,
) -> Mailing:
    """For those who need a letter; or for `only` some; or `to_all`. `everybody` is read only if it has to be."""
    state = standings.state
    today = state.now.date()
    if date:
        check_date(state, date)
    if accept_by:
        check_acceptance(state, accept_by, date or today)
    post = Post(standings)
    is_for_all = not only and (to_all or bool(post.others and post.owed(None)))
    if only:
        own = _chosen(post, only, date, accept_by)
    else:
        wanted = (one for one in post.apart.values() if to_all or post.owed(one))
        own = {one.id: contents for one in wanted if (contents := contents_for(post, one, date, accept_by))}
    people = everybody() if is_for_all else map(standings.person, own)
    people = (one for one in people if one.id in own or (one.id not in post.apart and one.status in NOTIFIED))
    mailing = Mailing(
        post=post,
        decisions=list(map(standings.decision, people)),
        own=own,
        general=contents_for(post, None, date, accept_by) or Contents(today),
        is_for_all=is_for_all,
    )
    if post.stationery.asks_acceptance:
        _require_time_to_accept(mailing)
    return mailing


def _chosen(
    post: Post, only: Sequence[str], date: datetime.date | None, accept_by: datetime.date | None
) -> dict[str, Contents]:
    chosen = {}
    for person in map(post.standings.person, only):
        if not (contents := contents_for(post, person, date, accept_by)):
            raise post.standings.round.refusal("nothing_to_notify", person.id)
        chosen[person.id] = contents
    return chosen


def _require_time_to_accept(mailing: Mailing) -> None:
    post = mailing.post
    for decision, contents in mailing.letters:
        if decision.status == "awarded" and post.has_new_offer(post.apart.get(decision.id)):
            if not contents.accept_by:
                raise post.state.round.refusal("accept_by_needed", decision.who)
            check_acceptance(post.state, contents.accept_by, contents.date)
