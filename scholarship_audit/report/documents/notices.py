"""Notices of decision: a PDF for each applicant, and one sheet for a mail merge."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from scholarship_audit.casework.explanation import Decision
from scholarship_audit.cautions import caution
from scholarship_audit.policy.labels import Labels
from scholarship_audit.policy.model import Policy
from scholarship_audit.problems import Problem
from scholarship_audit.report.documents import pdf
from scholarship_audit.report.documents.letters import STYLES, nameless, printable_addressee
from scholarship_audit.report.documents.stacking import one_each
from scholarship_audit.report.documents.unprintable import lacking, remedies
from scholarship_audit.report.sentences.notice_words import Notice
from scholarship_audit.report.workbooks.workbook import MONEY, Sheet, SheetColumn, workbook
from scholarship_audit.wording.words import Words

Letter = tuple[Decision, Notice]
BATCH = 100
# Below this many letters, starting other processes costs more than it saves.
WORTH_SHARING = 400
_TEMPLATE = "letters/notice.html"


def render_notices(letters: Sequence[Letter], policy: Policy, round_name: str) -> Iterator[dict[str, bytes]]:
    """PDFs by applicant id, a batch at a time. Those that are alike share a layout, the bulk of the work."""
    alike: dict[Hashable, list[Letter]] = defaultdict(list)
    for letter in letters:
        alike[_layout_of(letter)].append(letter)
    batches = [
        (own[start : start + BATCH], policy, round_name)
        for own in alike.values()
        for start in range(0, len(own), BATCH)
    ]
    rendered: Iterable[dict[str, pdf.Printed]] = (_render(*batch) for batch in batches)
    if len(letters) >= WORTH_SHARING:
        from joblib import Parallel, delayed

        shared = Parallel(n_jobs=-1, return_as="generator_unordered")
        rendered = shared(delayed(_render)(*batch) for batch in batches)
    missing: dict[str, frozenset[str]] = {}
    for files in rendered:
        missing |= {applicant: file.missing for applicant, file in files.items() if file.missing}
        yield {applicant: file.content for applicant, file in files.items()}
    for problem in _unprinted([decision for decision, _ in letters if decision.id in missing], missing):
        caution(problem, policy.language)


def merge_sheet(letters: Sequence[Letter], files: Mapping[str, str], words: Words) -> bytes:
    """A row per applicant under one row of headings, as Word and Outlook expect. `files` names the PDFs by id."""
    say = words.say
    decisions = [d for d, _ in letters]
    notices = [n for _, n in letters]
    accept_by = [str(notice.accept_by or "") for notice in notices]
    fields = [
        SheetColumn(say("Id"), [decision.id for decision in decisions]),
        SheetColumn(say("Name"), [decision.name for decision in decisions]),
        SheetColumn(say("E-mail"), [decision.email for decision in decisions]),
        SheetColumn(say("Language"), [notice.language for notice in notices]),
        SheetColumn(say("Decision"), [notice.headline for notice in notices]),
        SheetColumn(say("Amount"), [decision.amount for decision in decisions], MONEY),
        *_fund_fields(decisions, words),
        SheetColumn(say("Date"), [notice.date.isoformat() for notice in notices]),
        SheetColumn(say("Appeal deadline"), [str(notice.deadline or "") for notice in notices]),
        *([SheetColumn(say("Accept by"), accept_by)] if any(accept_by) else []),
        SheetColumn(say("Subject"), [notice.subject for notice in notices]),
        SheetColumn(say("Message"), list(_messages(letters))),
        SheetColumn(say("Letter"), [files.get(decision.id, "") for decision in decisions]),
    ]
    return workbook([Sheet(say("Notices"), fields)])


def _messages(letters: Sequence[Letter]) -> Iterator[str]:
    """Only the office's wording can make a text anybody's own, so the others are made once."""
    shared: dict[Notice, str] = {}
    for decision, notice in letters:
        if notice.office.wording:
            yield notice.text(decision)
        else:
            yield shared.get(notice) or shared.setdefault(notice, notice.text(decision))


def _fund_fields(decisions: list[Decision], words: Words) -> list[SheetColumn]:
    """None where no letter names a fund."""
    if not any(one.funds or one.waiting_for for one in decisions):
        return []
    return [
        SheetColumn(words.say("Funds awarded"), ["; ".join(award.fund for award in one.funds) for one in decisions]),
        SheetColumn(words.say("Waiting lists"), ["; ".join(one.waiting_for) for one in decisions]),
    ]


def _layout_of(letter: Letter) -> Hashable:
    """What letters must have in common to share a layout. Their names, amounts and funds may differ."""
    decision, notice = letter
    office = replace(notice.office, amount="")
    return replace(notice, headline="", news="", funds=(), office=office), decision.status, len(notice.funds)


def _unprinted(decisions: list[Decision], missing: Mapping[str, frozenset[str]]) -> list[Problem]:
    """Whose names were left out, whether anything else was spelled out, and what to install."""
    problems = []
    elsewhere: set[str] = set()
    for decision in decisions:
        if printable_addressee(decision, missing[decision.id]) != decision:
            problems.append(nameless(decision))
        elsewhere |= {one for one in missing[decision.id] if not lacking(decision.name, [one])}
    if elsewhere:
        problems.append(Problem("spelled_out", value=" ".join(sorted(elsewhere))))
    return problems + remedies(set().union(*missing.values()))


def _render(letters: list[Letter], policy: Policy, round_name: str) -> dict[str, pdf.Printed]:
    """Letters that would have boxes are made again without them. Each keeps the note of what it was `missing`."""
    labels = Labels(policy, Words(letters[0][1].language))

    def page(some: list[Letter]) -> str:
        return notice_page(some, labels, round_name)

    files = {one.id: file for (one, _), file in one_each(letters, page, STYLES)}
    spoilt = [(printable_addressee(one, files[one.id].missing), own) for one, own in letters if files[one.id].missing]
    if spoilt:
        missing = set().union(*(file.missing for file in files.values()))
        for (one, _), file in one_each(spoilt, lambda some: pdf.legible(page(some), missing, labels), STYLES):
            files[one.id] = replace(files[one.id], content=file.content)
    return files


def notice_page(letters: list[Letter], labels: Labels, round_name: str) -> str:
    """The HTML of letters that share a layout."""
    return pdf.fill(_TEMPLATE, labels, letters=letters, round=round_name, date=letters[0][1].date.isoformat())


def render_specimens(letters: list[tuple[str, Letter]], labels: Labels, round_name: str) -> bytes:
    """One PDF of letters to nobody, each under its title."""
    return pdf.render("letters/specimens.html", labels, styles=STYLES, specimens=letters, round=round_name)
