"""What an applicant's page can record: an appeal, a decline, an access request, and putting any of them right."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast, get_args

from flask import request
from werkzeug import Response

from scholarship_audit.award.reviews import STRUCK, ReviewKey
from scholarship_audit.casework.events import Ruling
from scholarship_audit.errors import refusal
from scholarship_audit.web.consent import offer_typed, typed_award, typed_fund, undo_chosen, with_consent
from scholarship_audit.web.desk import desk
from scholarship_audit.web.pages import again, required_date, signer, typed, typed_date, words
from scholarship_audit.workflows.appeals import open_appeal, resolve_appeal
from scholarship_audit.workflows.offers import decline, revoke
from scholarship_audit.workflows.put_right import redate
from scholarship_audit.workflows.requests import close_request, open_request

Action = Callable[[], Response | None]


def actions_for(who: str, round_name: str) -> dict[str, Action]:
    """What each form of an applicant's page does, by the name of its action."""
    at: dict[str, Any] = {"home": desk().home, "round_name": round_name}
    say = words().say

    def appeal() -> Response:
        docket = open_appeal(
            who,
            grounds=typed("grounds"),
            observations=typed("observations"),
            claimed=typed_values("claim"),
            received=typed_date("received"),
            by=signer(),
            **at,
        )
        return again(say("The appeal is recorded. It is due on {date:date}.", date=docket.appeals[0].due))

    def resolve() -> Response | None:
        if typed("ruling") not in get_args(Ruling):
            raise refusal("no_ruling")
        ruling = cast(Ruling, typed("ruling"))
        work = partial(resolve_appeal, who, ruling=ruling, reason=typed("reason"), observations=typed("heard"), **at)
        if ruling in ("dismissed", "withdrawn"):
            return with_consent(work)
        return with_consent(partial(work, accepted=typed_values("accept"), **typed_award()))

    def correct_date() -> Response | None:
        event = request.form.get("opening", type=int)
        return with_consent(
            partial(redate, who, event=event, received=required_date("received"), reason=typed("reason"), **at)
        )

    def ask() -> Response:
        (asked,) = open_request(who, received=typed_date("received"), by=signer(), **at).requests
        return again(say("The access request is recorded. It is due on {date:date}.", date=asked.due))

    return {
        "appeal": appeal,
        "resolve": resolve,
        "redate": correct_date,
        "request": ask,
        "answered": partial(answer_request, who, round_name),
        "decline": lambda: with_consent(
            partial(decline, who, fund=typed_fund(), offer_to=typed("offer_to") or None, **at)
        ),
        "revoke": lambda: with_consent(partial(revoke, who, fund=typed_fund(), reason=typed("reason"), **at)),
        "offer": partial(offer_typed, round_name, who),
        "undo": partial(undo_chosen, round_name),
    }


def answer_request(who: str, round_name: str) -> Response:
    """The action of a form that records the answer to an access request."""
    close_request(who, home=desk().home, round_name=round_name, sent=typed_date("sent"), by=signer())
    return again(words().say("The access request is recorded as answered."))


def typed_values(prefix: str) -> dict[str, str]:
    """The corrected values that were typed, by column or by review; and the reviews that were ticked to be struck."""
    values = _filled(prefix)
    for name in _filled(f"{prefix}-strike"):
        if name in values and (review := ReviewKey.parse(name)):
            raise refusal("review_given_twice", number=review.number)
        values[name] = STRUCK
    return values


def _filled(prefix: str) -> dict[str, str]:
    fields = (name for name in request.form if name.startswith(f"{prefix}:") and typed(name))
    return {name.removeprefix(f"{prefix}:"): typed(name) for name in fields}
