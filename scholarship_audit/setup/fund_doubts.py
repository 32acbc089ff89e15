"""What only a reading of the funds sheet can raise, and the answers that settle it without a spreadsheet."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from pydantic import ValidationError

from scholarship_audit.intake.attached import missing_columns
from scholarship_audit.intake.columns import Columns
from scholarship_audit.intake.fields import under_headings
from scholarship_audit.intake.fund_conditions import not_given
from scholarship_audit.intake.fund_corrections import as_meant
from scholarship_audit.intake.fund_sheet import FundSheet, read_funds
from scholarship_audit.intake.standing import ACTIVE, read_decisions
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import answers_in, level_key
from scholarship_audit.problems import Problem
from scholarship_audit.setup.settings import SECTIONS, Settings, get, is_category, put
from scholarship_audit.setup.state import Question, Setup
from scholarship_audit.setup.values import list_under, list_with
from scholarship_audit.tables.joined import joined
from scholarship_audit.tables.table import Table

# The answers about a cell: the text that is suggested, or one that is typed; it is right; no condition; no fund.
MEANT = "meant"
TYPED = "typed"
KNOWN = "known"
ANYONE = "anyone"
LEFT_OUT = "left_out"
_SETTLING = ("corrections", "known", "anyone", "same")
# These are asked about elsewhere, or make no difference to how a cell is read.
_BESIDE_THE_POINT = ("rule", "bases", "ranges", "max_money", "max_awards", "outside_aid")


@dataclass(frozen=True)
class Doubt:
    """A `problem` as it arises in the files, and what is `still` wrong there under the answers so far."""

    problem: Problem
    still: Problem | None

    @property
    def slips(self) -> list[str]:
        """The values that would be taken as they stand."""
        details = self.problem.details
        if "answer" in details:
            return [details["answer"]]
        return list(details.get("slips") or filter(None, map(str.strip, (self.problem.value or "").split(";"))))

    @property
    def meant(self) -> str:
        if self.problem.code == "answer_unclear":
            return "; ".join(answers_in(self.problem.value or ""))
        return str(self.problem.details.get("meant", self.problem.details.get("like", "")))


@dataclass(frozen=True)
class FundDoubts:
    """The sheet as it is `read`, and the `doubts` by their questions; each problem's is found `at` its place.

    `unheld` has the values that no applicant gave, by the key of the correction that their cell would take.
    """

    read: FundSheet = field(default_factory=FundSheet)
    doubts: dict[Question, Doubt] = field(default_factory=dict)
    at: dict[tuple[object, ...], Question] = field(default_factory=dict)
    unheld: dict[tuple[str, ...], list[str]] = field(default_factory=dict)


def fund_doubts(setup: Setup) -> FundDoubts:
    """There are none until the sheet's headings are known."""
    given = _as_far_as_funds_go(setup.settings)
    sheets = list(map(id, (setup.funds, *setup.current)))
    return setup.remembered("fund_doubts", (repr(given), sheets), lambda: _found(setup, given))


def place_in_file(problem: Problem) -> tuple[object, ...]:
    return problem.file, problem.row, problem.column


def mend_of(setup: Setup, question: Question) -> str:
    """How a doubt has been settled."""
    funds = setup.settings.get("funds", {})
    value = str(question.key[-1])
    if question.kind == "mend":
        if (text := get(setup.settings, *question.key)) is not None:
            return TYPED if text else ANYONE
        if setup.replies.get(question) == TYPED:
            return TYPED
    if question.kind == "slip" and value in funds.get("same", {}):
        return MEANT
    if question.kind != "slip" and list_with({ANYONE: funds.get("anyone", ())}, value):
        return ANYONE
    doubt = fund_doubts(setup).doubts.get(question)
    known = set(map(level_key, funds.get("known", ())))
    return KNOWN if doubt and doubt.slips and known.issuperset(map(level_key, doubt.slips)) else ""


def give_mend(setup: Setup, question: Question, choice: str, doubt: Doubt) -> None:
    """Settle a doubt one way, in place of any other."""
    funds = setup.settings["funds"]
    value = str(question.key[-1])
    list_under(funds, "known", doubt.slips, is_in=choice == KNOWN)
    if question.kind == "mend":
        put(setup.settings, question.key, {MEANT: doubt.meant, ANYONE: ""}.get(choice))
        list_under(funds, "left_out", [str(question.key[2])], is_in=choice == LEFT_OUT)
    elif question.kind == "slip":
        put(funds, ("same", value), doubt.meant if choice == MEANT else None)
    else:
        list_under(funds, "anyone", [value], is_in=choice == ANYONE)


def _as_far_as_funds_go(settings: Settings) -> Settings:
    """The settings that bear on how the sheet is read. The others need not hold together yet."""
    given: Settings = {key: settings[key] for key in ("file", "headings", "applicants", "groups") if key in settings}
    for section in SECTIONS:
        columns = settings.get(section, {}).items()
        given[section] = {name: _kind_of(own) for name, own in columns}
    conditions = settings.get("eligibility", {}).items()
    given["eligibility"] = {name: {"allowed": own.get("allowed", ())} for name, own in conditions}
    funds = {key: own for key, own in settings.get("funds", {}).items() if key not in _BESIDE_THE_POINT}
    return given | {"name": "", "funds": funds}


def _kind_of(column: Settings) -> Settings:
    if is_category(column):
        return {"kind": "category"}
    return {"within": column["within"]} if "within" in column else {}


def _found(setup: Setup, given: Settings) -> FundDoubts:
    unsettled = {key: own for key, own in given["funds"].items() if key not in _SETTLING}
    try:
        policies = [Policy.model_validate(given | {"funds": funds}) for funds in (unsettled, given["funds"])]
    except ValidationError:
        return FundDoubts()
    if setup.funds is None or (funds := policies[0].funds) is None:
        return FundDoubts()
    sheet = under_headings(setup.funds.table, policies[0])
    wanted = [*funds.columns, *filter(None, [policies[0].applicants.status])]
    applicants = joined([under_headings(one.table, policies[0]) for one in setup.current], wanted)
    if missing_columns(sheet, funds.headings) or missing_columns(applicants, funds.columns):
        return FundDoubts()
    (as_written, raised), (read, still) = (_read(sheet, applicants, policy) for policy in policies)
    cells = _WrittenSheet(sheet, funds.name)
    found = FundDoubts(read=read)
    for problems, is_current in ((raised, False), (still, True)):
        for problem in problems:
            if question := cells.question_for(problem):
                first = found.doubts.get(question, Doubt(problem, None))
                found.doubts[question] = replace(first, still=problem if is_current else None)
                found.at[place_in_file(problem)] = question
    for key, values in _unheld(as_written, cells, applicants, policies[0]):
        if Question("mend", key) not in found.doubts:
            found.unheld[key] = values
    return found


def _read(sheet: Table, applicants: Table, policy: Policy) -> tuple[FundSheet, list[Problem]]:
    assert policy.funds is not None
    competing = read_decisions(Columns(applicants, None), policy.applicants, decided=False).standing == ACTIVE
    cells = Columns(as_meant(sheet, policy.funds), policy.file.decimal)
    answers = Columns(applicants, policy.file.decimal)
    read = read_funds(cells, answers, policy, policy.funds, competing)
    return read, [*cells.problems_by_row, *answers.problems]


class _WrittenSheet:
    """The sheet as it is written."""

    def __init__(self, sheet: Table, name: str) -> None:
        self.table = sheet
        self.names: list[str] = self.table.cells(name).by_row().tolist()
        self.name = sheet.heading(name)

    def key(self, place: int, heading: str) -> tuple[str, ...]:
        """That of a cell's correction."""
        return "funds", "corrections", self.names[place], heading, self.table.cells(heading).text(place)

    def question_for(self, problem: Problem) -> Question | None:
        """None for what only the file can mend: a fund without a name of its own, or a broken row."""
        if problem.code in ("answer_misspelt", "answer_unclear"):
            return Question("slip", (problem.details.get("answer") or problem.value or "",))
        if problem.code == "condition_or_anyone":
            return Question("either", (problem.value or "",))
        rows = self.table.rows.tolist()
        if problem.row not in rows or problem.column in (None, self.name) or not self.names[rows.index(problem.row)]:
            return None
        return Question("mend", self.key(rows.index(problem.row), problem.column or ""))


def _unheld(
    read: FundSheet, cells: _WrittenSheet, applicants: Table, policy: Policy
) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    assert policy.funds is not None
    for heading, column in policy.funds.asked.items():
        texts = applicants.cells(column).texts
        for fund, values in not_given(read.funds, column, texts, policy).items():
            key = cells.key(cells.names.index(fund), cells.table.heading(heading))
            if key[-1]:
                yield key, values
