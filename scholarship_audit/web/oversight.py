"""The programme as a whole: monitoring across rounds, the duty checklist, and the keeping of the record."""

from flask import Blueprint, request
from werkzeug.wrappers import Response

from scholarship_audit import clock
from scholarship_audit.errors import refusal
from scholarship_audit.report.documents.trends import trends
from scholarship_audit.report.sentences import duty_words, record_words
from scholarship_audit.report.sentences.monitoring import MonitoringChapter, with_topics
from scholarship_audit.results.verification import Verification
from scholarship_audit.web.desk import desk
from scholarship_audit.web.pages import BOTH, again, attempted, download, last_signer, page, signer, typed, words
from scholarship_audit.workflows import whatif
from scholarship_audit.workflows.backup import download_backup, restore
from scholarship_audit.workflows.browse import programme, view_rounds
from scholarship_audit.workflows.compliance import LONGEST_NOTE, attest, compliance
from scholarship_audit.workflows.monitor import monitor_programme, monitor_report
from scholarship_audit.workflows.purge import purge
from scholarship_audit.workflows.verify import verify

pages = Blueprint("oversight", __name__)


@pages.get("/monitoring")
def monitoring() -> Response:
    if not programme(desk().home).policy:
        return page("monitoring", rounds=())
    overview = monitor_programme(desk().home, language=words().language)
    rounds = overview.rounds
    labels = overview.labels
    return page(
        "monitoring",
        rounds=with_topics(rounds, labels),
        govern=MonitoringChapter.of(rounds[-1], labels),
        trends=list(trends(rounds, labels)) if len(rounds) > 1 else [],
    )


@pages.get("/monitoring/report")
def monitoring_report() -> Response:
    made = monitor_report(monitor_programme(desk().home, language=words().language))
    return download(made.place, made.pdf)


@pages.route("/compliance", methods=BOTH)
def duties() -> Response:
    home = desk().home
    say = words().say
    if not programme(home).policy:
        return page("compliance", found=None)

    def vouch() -> Response:
        attest(home, typed("duty"), by=signer(), note=typed("note"))
        return again(say("The attestation is recorded."))

    def withdraw() -> Response:
        attest(home, typed("duty"), by=signer(), withdraw=True)
        return again(say("The attestation is withdrawn."))

    if done := attempted(attest=vouch, withdraw=withdraw):
        return done
    found = compliance(home, request.args.get("round"), language=words().language)
    return page("compliance", found.labels.policy, found=found, duty_words=duty_words, longest_note=LONGEST_NOTE)


@pages.route("/record", methods=BOTH)
def record() -> Response:
    here = desk()
    say = words().say
    verified: Verification | None = None

    def check() -> None:
        nonlocal verified
        verified = verify(home=here.home, seal=typed("seal") or None)

    def put_back() -> Response:
        restore(None, home=here.home, by=last_signer())
        return again(say("Every round’s files are in place."))

    def back_up() -> Response:
        return download(f"record-{clock.today()}.sqlite", download_backup(home=here.home, by=last_signer()))

    def destroy() -> Response:
        if typed("name") != typed("round"):
            raise refusal("name_not_confirmed", value=typed("round"))
        done = purge(typed("round"), home=here.home, by=signer())
        here.forget_people()
        whatif.forget()
        reach = say("Out of this program’s reach: to be destroyed separately")
        said = record_words.purge_account(done.facts, words())
        to_note = record_words.places_to_note(done.facts, words())
        elsewhere = [f"• {item}" for item in said.out_of_reach]
        return again(say("The personal data is destroyed."), reach + ".", *elsewhere, *to_note)

    if done := attempted(verify=check, restore=put_back, backup=back_up, purge=destroy):
        return done
    said = list(record_words.verified_sentences(verified, words())) if verified and not verified.faults else []
    rounds = [] if verified and verified.faults else view_rounds(here.home)
    return page("record", rounds=rounds, verified=verified, said=said)
