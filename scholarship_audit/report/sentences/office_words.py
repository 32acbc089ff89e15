"""What the office's stationery adds to a letter, in the letter's language. Imports nothing heavy."""

from dataclasses import dataclass
from typing import NamedTuple

from scholarship_audit.casework.batches import Contents
from scholarship_audit.casework.explanation import Decision
from scholarship_audit.casework.stationery import OCCASIONS, Occasion, Stationery, Texts, fields_in, filled
from scholarship_audit.errors import refusal
from scholarship_audit.policy.labels import Labels


class Letterhead(NamedTuple):
    picture: str
    lines: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class OfficePart:
    """The paragraphs of its `wording` still have their fields, so that many applicants share one.

    The `signer` is a name and a title, under the picture of a `signature`. `anybody` stands in for a missing name.
    """

    letterhead: Letterhead
    wording: tuple[str, ...]
    signer: tuple[str, ...]
    signature: str
    programme: str
    round: str
    amount: str
    anybody: str

    def paragraphs(self, addressee: Decision) -> list[str]:
        name = self.anybody if addressee.name in ("", addressee.id) else addressee.name
        values = {"programme": self.programme, "round": self.round, "amount": self.amount}
        return [filled(text, values | {"name": name, "id": addressee.id}) for text in self.wording]


def letterhead_of(stationery: Stationery, labels: Labels) -> Letterhead:
    return Letterhead(stationery.picture, tuple(_in_any_language(stationery.letterhead, labels).splitlines()))


def office_part(
    stationery: Stationery, decision: Decision, contents: Contents, round_name: str, labels: Labels
) -> OfficePart:
    """Wording is never borrowed from the other language: a letter without its own has the usual words."""
    occasion = _occasion(decision, contents)
    text = stationery.wording.get(occasion, {}).get(labels.words.language, "") if occasion else ""
    if decision.amount is None and "amount" in fields_in(text):
        raise refusal("wording_amount")
    signature = stationery.signature
    signer = (signature.name, _in_any_language(signature.title, labels)) if signature else ()
    return OfficePart(
        letterhead=letterhead_of(stationery, labels),
        wording=tuple(filter(None, text.split("\n\n"))),
        signer=tuple(filter(None, signer)),
        signature=signature.picture if signature else "",
        programme=labels.programme,
        round=round_name,
        amount=labels.money(decision.amount) if text else "",
        anybody=labels.words.say("Sir or Madam"),
    )


def _occasion(decision: Decision, contents: Contents) -> Occasion | None:
    """None for a letter that takes back what another gave, where the office's congratulations would be out of place."""
    if contents.answer_only:
        return "answer"
    if decision.status != "revoked" and (contents.withdraws or decision.lost or decision.declined):
        return None
    return next((one for one in OCCASIONS if one == decision.status), None)


def _in_any_language(texts: Texts, labels: Labels) -> str:
    return texts.get(labels.words.language) or next(iter(texts.values()), "")
