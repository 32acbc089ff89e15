"""A round's many funds side by side, each fund's own page, and the pages for their donors."""

from functools import partial

from flask import Blueprint, abort, request
from werkzeug.wrappers import Response

from scholarship_audit.web.desk import desk
from scholarship_audit.web.pages import BOTH, attempted, download, last_signer, typed, words
from scholarship_audit.web.rounds import round_page
from scholarship_audit.workflows.browse import view_round
from scholarship_audit.workflows.browse_funds import view_fund, view_funds
from scholarship_audit.workflows.donors import donor_pages

pages = Blueprint("funds", __name__)


@pages.route("/rounds/<name>/funds", methods=BOTH)
def side_by_side(name: str) -> Response:
    view = view_round(desk().home, name)
    funds = view.document.allocation.funds or abort(404)
    return attempted(donors=partial(_for_donors, name, None)) or round_page(
        "funds", view, funds=funds, found=view_funds(desk().home, name)
    )


@pages.route("/rounds/<name>/funds/<int(min=1):turn>", methods=BOTH)
def one(name: str, turn: int) -> Response:
    """A fund goes by its turn, since its name may hold anything."""
    view = view_round(desk().home, name)
    funds = view.document.allocation.funds or abort(404)
    fund = funds.funds[turn - 1] if turn <= len(funds.funds) else abort(404)
    return attempted(donors=partial(_for_donors, name, fund.terms.name)) or round_page(
        "fund", view, funds=funds, fund=fund, turn=turn, found=view_fund(desk().home, name, fund.terms.name)
    )


def _for_donors(round_name: str, fund: str | None) -> Response:
    made = donor_pages(
        fund,
        home=desk().home,
        round_name=round_name,
        names=bool(typed("names")),
        agreed=request.form.getlist("named"),
        write=False,
        language=words().language,
        by=last_signer(),
    )
    return download(f"{made.round} {made.file}", made.content)
