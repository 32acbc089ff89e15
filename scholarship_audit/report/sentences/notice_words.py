"""What a notice of decision says: the result, who decided, and the applicant's rights. Imports nothing heavy."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from scholarship_audit.casework.batches import Contents
from scholarship_audit.casework.explanation import Decision, Status
from scholarship_audit.casework.state import Appeal
from scholarship_audit.casework.stationery import PLAIN, Stationery
from scholarship_audit.law.jurisdiction import jurisdiction_of
from scholarship_audit.policy.automation import score_sets_amounts
from scholarship_audit.policy.labels import Labels
from scholarship_audit.policy.model import Policy
from scholarship_audit.report.sentences import fund_notice_words
from scholarship_audit.report.sentences.fund_notice_words import FundLine
from scholarship_audit.report.sentences.office_words import OfficePart, office_part
from scholarship_audit.report.sentences.values import settings_shown
from scholarship_audit.wording.words import Words, message

OUTCOMES: dict[Status, str] = {
    "awarded": message("Award granted"),
    "alternate": message("On the waiting list"),
    "refused": message("No award"),
    "ineligible": message("Not eligible"),
    "withdrawn": message("Application withdrawn"),
    "declined": message("Declined by the applicant"),
    "revoked": message("Award revoked"),
}
_NEWS: dict[Status, str] = {
    "awarded": message("We are pleased to offer you an award."),
    "alternate": message(
        "We cannot offer you an award for now. You are on the waiting list, and we will write to you if one becomes "
        "available for you."
    ),
    "refused": message("We regret that we cannot offer you an award in this round."),
    "ineligible": message("We regret that your application was not eligible in this round."),
    "revoked": message("We regret that your award has been revoked."),
}
_ANSWERS = {
    "upheld": message("Your appeal, received on {received:date}, is upheld."),
    "corrected": message("Following your appeal, received on {received:date}, your information has been corrected."),
    "dismissed": message("Your appeal, received on {received:date}, is dismissed."),
}


@dataclass(frozen=True)
class Rights:
    lead: str
    items: tuple[str, ...]
    deadline: str
    contact: str
    law: str


@dataclass(frozen=True)
class Notice:
    """All of a letter but its addressee, so that many applicants share one.

    One that only gives the `answer` to an appeal has no `deadline`, and of the `rights` only the contact. Where there
    are many `funds`, those that concern the applicant are listed under the `news`. What the `office` adds never
    takes the place of the result, of who `decided`, or of the rights.
    """

    language: str
    date: datetime.date
    deadline: datetime.date | None
    title: str
    answer: tuple[str, ...]
    subject: str
    headline: str
    news: str
    decided: tuple[str, ...]
    rights: Rights
    funds: tuple[FundLine, ...]
    accept_by: datetime.date | None
    office: OfficePart

    @property
    def acceptance(self) -> str:
        if not self.accept_by:
            return ""
        return Words(self.language).say("Please tell us by {date:date} whether you accept.", date=self.accept_by)

    def text(self, addressee: Decision) -> str:
        """The body of an e-mail."""
        rights = self.rights
        listed = "\n".join((rights.lead, *(f"• {item}" for item in rights.items)))
        news = (self.news, fund_notice_words.as_text(self.funds, Words(self.language)), self.acceptance)
        legal = (" ".join(self.decided), listed, rights.deadline, rights.contact, rights.law)
        signed = "\n".join(self.office.signer)
        own = self.office.paragraphs(addressee)
        rest = (*own, signed, *legal) if own else (*legal, signed)
        return "\n\n".join(filter(None, (*self.answer, *news, *rest)))


def notice(
    decision: Decision,
    round_name: str,
    contents: Contents,
    labels: Labels,
    contact: str = "",
    stationery: Stationery = PLAIN,
) -> Notice:
    say = labels.words.say
    deadline = contents.date + datetime.timedelta(labels.policy.contact.appeal_days)
    headline = outcome_of(decision, labels)
    office = office_part(stationery, decision, contents, round_name, labels)
    if contents.answer_only:
        news = say("The decision on your application has not changed: “{outcome}”.", outcome=headline)
        if decision.status == "declined" or any(appeal.outcome == "upheld" for appeal in contents.answers):
            news = say("Your application now stands as follows: “{outcome}”.", outcome=headline)
        own_rights = Rights(lead="", items=(), deadline="", contact=contact_line(labels, contact), law="")
    else:
        news = _news(decision, contents.withdraws, labels)
        if office.wording:
            news = say("Decision: {outcome}.", outcome=headline)
        own_rights = rights(decision, deadline, labels, contact)
    subject = message("{programme}: decision on your application ({round})")
    if contents.answers:
        subject = message("{programme}: answer to your appeal ({round})")
    return Notice(
        language=labels.words.language,
        date=contents.date,
        deadline=None if contents.answer_only else deadline,
        title=say("Answer to your appeal") if contents.answers else say("Notice of decision"),
        answer=tuple(text for appeal in contents.answers for text in _answer(appeal, labels)),
        subject=say(subject, programme=labels.programme, round=round_name),
        headline=headline,
        news=news,
        decided=() if contents.answer_only else who_decided(decision, labels),
        rights=own_rights,
        funds=tuple(fund_notice_words.lines(decision, labels)),
        accept_by=contents.accept_by if decision.status == "awarded" else None,
        office=office,
    )


def _news(decision: Decision, withdraws: datetime.date | None, labels: Labels) -> str:
    say = labels.words.say
    news = say(_NEWS[decision.status])
    withdrawal = message("The offer made in our letter of {date:date} is withdrawn.")
    if decision.funds or decision.waiting_for or decision.lost:
        news = " ".join(fund_notice_words.news(decision, labels.words))
    elif decision.amount is not None:
        news = say("We are pleased to offer you an award of {amount}.", amount=labels.money(decision.amount))
    if decision.funds:
        withdrawal = message("This replaces our letter of {date:date}: only the awards listed here stand.")
    return f"{say(withdrawal, date=withdraws)} {news}" if withdraws else news


def _answer(appeal: Appeal, labels: Labels) -> Iterator[str]:
    """The outcome, who reviewed it and why. An accommodation's reason is restricted, and comes here blank."""
    say = labels.words.say
    outcome = say(_ANSWERS[appeal.outcome or ""], received=appeal.received)
    yield (
        outcome
        + " "
        + say("It was reviewed by {reviewer} on {date:date}.", reviewer=appeal.reviewer, date=appeal.resolved)
    )
    if appeal.accepted:
        yield say("Values accepted: {text}", text=labels.words.join(settings_shown(appeal.accepted, labels)))
    if appeal.reason:
        yield say("Reviewer’s reason: {text}", text=appeal.reason)
    elif appeal.restricted and appeal.outcome == "dismissed":
        yield say("The reviewer’s reason is confidential, so it is not given here. You may ask us for it.")


def contact_line(labels: Labels, contact: str) -> str:
    """Whom to write to: the `contact` that stands in for the policy's, or else that one."""
    office = labels.policy.contact
    stated = contact or ", ".join(filter(None, (labels.text(office.name), office.email, office.phone, office.address)))
    if not stated:
        return labels.words.say("Contact the office that took your application.")
    return labels.words.say("Contact: {contact}", contact=stated)


def outcome_of(decision: Decision, labels: Labels) -> str:
    return outcome(decision.status, decision.amount, labels, len(decision.funds))


def outcome(status: Status, amount: Decimal | None, labels: Labels, awards: int = 1) -> str:
    """A decision in a few words. With many funds, the `amount` may be that of several `awards`."""
    if status == "awarded" and awards > 1:
        return labels.words.say("{n:count} awards granted, {amount} in all", n=awards, amount=labels.money(amount))
    if status == "awarded" and amount is not None:
        return labels.words.say("Award of {amount} granted", amount=labels.money(amount))
    return labels.words.say(OUTCOMES[status])


def is_automated(decision: Decision) -> bool:
    """One fund's award may be a person's doing, while the rule still decided about the others."""
    is_by_rule = decision.via in ("round", "offer") or bool(decision.funds)
    return decision.decided_by == "rule" and is_by_rule and decision.status != "revoked"


def amount_is_automated(decision: Decision, policy: Policy) -> bool:
    """Whether a committee chose this winner, and the score their amount."""
    return score_sets_amounts(policy) and decision.status == "awarded" and decision.via == "round"


def who_decided(decision: Decision, labels: Labels) -> tuple[str, ...]:
    """An award on appeal never says on what ground: an accommodation is nobody else's business."""
    did_not_compete = decision.unranked or decision.decided_by == "file"
    if (decision.status == "revoked" and decision.lost) or (did_not_compete and decision.funds):
        return tuple(fund_notice_words.since_the_round(decision, labels.words))
    if decision.funds or decision.waiting_for:
        in_the_round = _who_decided(replace(decision, via="round", raised=False), labels)
        return *in_the_round, *fund_notice_words.since_the_round(decision, labels.words)
    return _who_decided(decision, labels)


def _who_decided(decision: Decision, labels: Labels) -> tuple[str, ...]:
    if decision.status == "declined":
        texts = [message("The applicant gave up the award or the place on the waiting list.")]
    elif decision.status == "revoked":
        decided = labels.words.say("This was decided by a person, after the round.")
        return decided, labels.words.say("Reason: {text}", text=decision.reason)
    elif decision.via == "kept":
        texts = [message("This award was announced by mistake, and the programme has chosen to honour it.")]
    elif decision.via == "appeal":
        texts = [message("This award was granted on appeal, by a person who reviewed the application.")]
    elif decision.status == "withdrawn":
        texts = [message("The application was marked as withdrawn, so no decision was made on it.")]
    elif decision.decided_by == "file":
        texts = [
            message("The application was already marked as ineligible in the programme’s files, so it was not scored.")
        ]
    elif decision.unranked and decision.status == "refused":
        return _at_a_stage(decision, labels)
    elif amount_is_automated(decision, labels.policy):
        texts = [
            message("The people on the committee decided who won."),
            message(
                "The amount was based exclusively on automated processing: the amounts were given out in the order of "
                "the winners’ scores."
            ),
        ]
    elif decision.decided_by == "committee":
        texts = [
            message("This decision was made by the people on the committee."),
            message("A score was also computed, as a second opinion; it did not decide who won."),
        ]
    elif decision.status == "ineligible":
        texts = [
            message(
                "This decision was based exclusively on automated processing: the information in the application was "
                "checked against the conditions of eligibility."
            )
        ]
    elif labels.policy.funds:
        texts = [message("The application passed every stage of the selection.")] if labels.policy.stages else []
        texts.append(
            message(
                "The round’s awards were based exclusively on automated processing: each fund applied its conditions "
                "and its points rule to the information in every application that competed for it."
            )
        )
    elif labels.policy.stages:
        texts = [
            message("The application passed every stage of the selection."),
            message(
                "The final decision was based exclusively on automated processing: the same points rule was applied "
                "to the information in every application that passed the stages."
            ),
        ]
    else:
        texts = [
            message(
                "This decision was based exclusively on automated processing: the same points rule was applied to "
                "the information in every eligible application."
            )
        ]
    if decision.via == "offer" and decision.status == "awarded":
        texts.append(message("The award became available after the round."))
    if decision.corrected and is_automated(decision) and decision.status != "declined":
        texts.append(message("The information that a reviewer corrected on appeal has been taken into account."))
    if decision.raised:
        texts.append(message("The amount was raised on appeal, by a person who reviewed the application."))
    return tuple(map(labels.words.say, texts))


def _at_a_stage(decision: Decision, labels: Labels) -> tuple[str, ...]:
    say = labels.words.say
    if decision.stopped_at:
        where = say("The application did not go beyond the stage “{stage}”.", stage=labels.stage(decision.stopped_at))
    else:
        where = say("The application was found eligible on appeal, after the stages of the selection had been held.")
    return where, say("This decision was made by people. The application was given no overall score and no rank.")


def rights(decision: Decision, deadline: datetime.date | None, labels: Labels, contact: str = "") -> Rights:
    say, policy = labels.words.say, labels.policy
    if deadline:
        until = say("The deadline for an appeal is {date:date}.", date=deadline)
    else:
        until = labels.words.count(
            "An appeal must reach us within {n:count} day of the notice of decision.",
            "An appeal must reach us within {n:count} days of the notice of decision.",
            policy.contact.appeal_days,
        )
    automated = is_automated(decision) or amount_is_automated(decision, policy)
    return Rights(
        lead=say("You have the right:"),
        items=(
            say(
                "to be told what personal information was used, and the reasons and the main factors and parameters "
                "behind the decision;"
            ),
            say("to have that information corrected;"),
            say("to appeal, and give your observations to a person who can review the decision."),
        ),
        deadline=until,
        contact=contact_line(labels, contact),
        law=labels.words.choose(jurisdiction_of(policy).notice) if automated else "",
    )
