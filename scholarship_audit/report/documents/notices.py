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
from scholarship_audit.report.documents.unprintable import lacking, remedies
from scholarship_audit.report.sentences.notice_words import Notice
from scholarship_audit.report.workbooks.workbook import MONEY, Sheet, SheetColumn, workbook
from scholarship_audit.wording.words import Words

Letter = tuple[Decision, Notice]
BATCH = 100
# Below this many letters, starting other processes costs more than it saves.
WORTH_SHARING = 400
# A longer name, id and round might not fit the room that is kept for them, so their letter is laid out alone.
LONGEST_STACKED = 70
# The same goes for a list of funds that might not stay on the first page, or in which a name might take two lines.
MOST_STACKED_FUNDS = 16
LONGEST_STACKED_FUND = 50
_TEMPLATE = "letters/notice.html"


def render_notices(letters: Sequence[Letter], policy: Policy, round_name: str) -> Iterator[dict[str, bytes]]:
    """PDFs by applicant id, a batch at a time. Those with the same text share its layout, the bulk of the work."""
    alike: dict[Hashable, list[Letter]] = defaultdict(list)
    for letter in letters:
        alike[_layout_of(letter, round_name)].append(letter)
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
    texts = {notice: notice.text for notice in set(notices)}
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
        SheetColumn(say("Subject"), [notice.subject for notice in notices]),
        SheetColumn(say("Message"), [texts[notice] for notice in notices]),
        SheetColumn(say("Letter"), [files.get(decision.id, "") for decision in decisions]),
    ]
    return workbook([Sheet(say("Notices"), fields)])


def _fund_fields(decisions: list[Decision], words: Words) -> list[SheetColumn]:
    """None where no letter names a fund."""
    if not any(one.funds or one.waiting_for for one in decisions):
        return []
    return [
        SheetColumn(words.say("Funds awarded"), ["; ".join(award.fund for award in one.funds) for one in decisions]),
        SheetColumn(words.say("Waiting lists"), ["; ".join(one.waiting_for) for one in decisions]),
    ]


def _layout_of(letter: Letter, round_name: str) -> Hashable:
    """What letters must have in common to share a layout. Their funds may differ, if they take as many lines."""
    decision, notice = letter
    if len(decision.name + decision.id + round_name) > LONGEST_STACKED:
        return decision.id
    if not notice.funds:
        return notice
    is_wide = any(len(line.fund) > LONGEST_STACKED_FUND for line in notice.funds)
    if is_wide or notice.answer or len(notice.funds) > MOST_STACKED_FUNDS:
        return decision.id
    return replace(notice, headline="", funds=()), len(notice.funds)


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
    notice = letters[0][1]
    labels = Labels(policy, Words(notice.language))
    context = {"notice": notice, "round": round_name, "date": notice.date.isoformat()}
    files = _one_each(pdf.fill(_TEMPLATE, labels, letters=letters, **context), letters)
    spoilt = [(printable_addressee(one, files[one.id].missing), own) for one, own in letters if files[one.id].missing]
    if spoilt:
        missing = set().union(*(file.missing for file in files.values()))
        html = pdf.legible(pdf.fill(_TEMPLATE, labels, letters=spoilt, **context), missing, labels)
        for applicant, file in _one_each(html, spoilt).items():
            files[applicant] = replace(files[applicant], content=file.content)
    return files


def _one_each(html: str, letters: list[Letter]) -> dict[str, pdf.Printed]:
    document = pdf.lay_out(html, STYLES)
    if len(letters) == 1:
        return {letters[0][0].id: pdf.write(document)}
    # WeasyPrint has no public way to take a box off a page. Text and tags are both drawn from these boxes, so
    # what is taken off leaves no trace in the file; a test holds this for the installed version.
    boxes = document.pages[0]._page_box.descendants()
    spots = [box for box in boxes if box.element is not None and box.element.get("class") == "stacked"]
    files = {}
    for (decision, _), *own in zip(letters, *(list(spot.children) for spot in spots), strict=True):
        for spot, part in zip(spots, own, strict=True):
            spot.children = [part]
        files[decision.id] = pdf.write(document.copy())
    return files
