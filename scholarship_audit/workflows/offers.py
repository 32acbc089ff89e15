"""An award is declined or revoked, and what is free is offered."""

from pathlib import Path

from scholarship_audit.casework.amounts import typed_amount
from scholarship_audit.casework.consequence import GIVEN, Consent, Consequence
from scholarship_audit.casework.fund_offers import declining_funds, offering_funds, revoking_funds
from scholarship_audit.casework.offers import declining, offering, revoking
from scholarship_audit.record.access import at_applicant, at_either, standings_in
from scholarship_audit.record.plans import enact


def decline(
    applicant: str,
    *,
    home: Path,
    round_name: str | None = None,
    fund: str | None = None,
    offer_to: str | None = None,
    reason: str = "",
    by: str | None = None,
    consent: Consent = GIVEN,
) -> Consequence:
    """Record that a winner or an alternate declined. `offer_to` is the committee's choice, and `reason` its reason.

    Among many funds, they decline one `fund`, or else all.
    """
    with at_applicant(home, applicant, round_name, write=not consent.preview) as (record, round_, person):
        round_.require_seal()
        standings = standings_in(record, round_)
        if round_.policy.funds or fund is not None:
            plan = declining_funds(standings, person, fund, offer_to, reason.strip())
        else:
            plan = declining(standings, person, offer_to, reason.strip())
        return enact(record, standings, plan, by=by, consent=consent)


def revoke(
    applicant: str,
    *,
    home: Path,
    reason: str,
    round_name: str | None = None,
    fund: str | None = None,
    by: str | None = None,
    consent: Consent = GIVEN,
) -> Consequence:
    """Take an award back, one `fund`'s or else all, and offer it on. The applicant's letter gives the reason."""
    with at_applicant(home, applicant, round_name, write=not consent.preview) as (record, round_, person):
        round_.require_seal()
        standings = standings_in(record, round_)
        if round_.policy.funds or fund is not None:
            plan = revoking_funds(standings, person, fund, reason.strip())
        else:
            plan = revoking(standings, person, reason.strip())
        return enact(record, standings, plan, by=by, consent=consent)


def offer(
    applicant: str | None = None,
    *,
    home: Path,
    round_name: str | None = None,
    fund: str | None = None,
    amount: str | None = None,
    allow_larger: bool = False,
    reason: str = "",
    by: str | None = None,
    consent: Consent = GIVEN,
) -> Consequence:
    """Offer what is free, to one applicant or to all whom it reaches. Only a committee sets an `amount`."""
    with at_either(home, applicant, round_name, write=not consent.preview) as (record, round_, person):
        round_.require_seal()
        standings = standings_in(record, round_)
        worth = typed_amount(standings, amount, allow_larger=allow_larger)
        if round_.policy.funds or fund is not None:
            plan = offering_funds(standings, person, fund, worth, reason.strip())
        else:
            plan = offering(standings, person, worth, reason.strip())
        return enact(record, standings, plan, by=by, consent=consent)
