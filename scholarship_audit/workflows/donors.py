"""The donors' pages of a sealed round: what each fund gives today."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from scholarship_audit import clock
from scholarship_audit.casework.fund_board import FundBoard
from scholarship_audit.law.donors import DonorPage, donor_page, revealed_by_a_name
from scholarship_audit.policy.labels import Labels, labels_of
from scholarship_audit.progress import Progress, silent
from scholarship_audit.record.access import at_round, standings_in
from scholarship_audit.record.copies import hand_out
from scholarship_audit.record.rounds import file_names
from scholarship_audit.report.documents.donors import render_donor
from scholarship_audit.wording.words import message


@dataclass(frozen=True, kw_only=True)
class DonorPages:
    """One fund's PDF, or a ZIP with one for each. Names were asked for and `withheld` in some funds."""

    labels: Labels
    round: str
    file: str
    path: Path | None
    content: bytes
    pages: tuple[DonorPage, ...]
    withheld: tuple[str, ...]


def donor_pages(
    fund: str | None = None,
    *,
    home: Path,
    round_name: str | None = None,
    names: bool = False,
    agreed: Sequence[str] = (),
    write: bool = True,
    to: Path | None = None,
    language: str | None = None,
    by: str | None = None,
    progress: Progress = silent,
) -> DonorPages:
    """Make the page of one fund, or of all. The record notes the copy, for the purge.

    Recipients are named if their ids are among those who `agreed`. With `names`, so are all those of the funds in
    which a name reveals nothing private.
    """
    with at_round(home, round_name, sealed=True) as (record, round_):
        board = FundBoard(standings_in(record, round_))
        funds = list(board.funds) if fund is None else [board.named(fund)]
        private = [
            name for name in funds if revealed_by_a_name(board.terms[name], board.funds[name].rule, round_.policy)
        ]
        pages = _pages(board, funds, agreed, set(funds) - set(private) if names else set())
        files = file_names(board.funds)
        file = "donors.zip" if fund is None else files[funds[0]]
        if to and to.suffix.lower() != Path(file).suffix:
            raise round_.refusal("wrong_suffix", file=str(to), suffix=Path(file).suffix)
    labels = labels_of(round_.policy, language)
    printed = {}
    for done, page in enumerate(pages):
        progress(message("Writing the donors’ pages"), done, len(pages))
        printed[files[page.fund]] = render_donor(page, round_.name, clock.today(), labels)
    content = printed[file] if fund is not None else _zipped(printed)
    path = (to or home / round_.name / "donors" / file) if write else None
    with at_round(home, round_.name, write=True, sealed=True) as (record, now):
        if now.state.moves != round_.state.moves:
            raise now.refusal("changed_meanwhile")
        hand_out(record, now, "donors", content, path, by=by)
    withheld = (page.fund for page in pages if names and page.fund in private and len(page.named) < page.awards)
    return DonorPages(
        labels=labels, round=round_.name, file=file, path=path, content=content, pages=pages, withheld=tuple(withheld)
    )


def _pages(board: FundBoard, funds: list[str], agreed: Sequence[str], open_funds: set[str]) -> tuple[DonorPage, ...]:
    standings = board.standings
    today = [one for one in board.today() if one.terms.name in funds]
    names = {who: standings.name_of(who) for one in today for who in one.holders}
    ids = {standings.person(who).id for who in agreed}
    if strangers := sorted(ids - names.keys()):
        raise standings.round.refusal("not_a_recipient", strangers[0])
    return tuple(donor_page(one, names, one.holders if one.terms.name in open_funds else ids) for one in today)


def _zipped(files: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()
