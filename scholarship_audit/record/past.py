"""What a programme's record knows of its earlier rounds, for a new round and for an audit."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path

from scholarship_audit.monitoring.past import ENOUGH, Corrected, Decided, Past, People
from scholarship_audit.policy.reviews import mean_score
from scholarship_audit.policy.rule import exact
from scholarship_audit.record import store
from scholarship_audit.record.applicants import StoredRoll, table
from scholarship_audit.record.rounds import Round, all_rounds, draft_to_replace, rule_in_force


def before_round(home: Path, name: str, *, with_people: bool) -> tuple[str, Past]:
    """Give the round's name as the record spells it, and what came before. Only a history needs the people."""
    if not store.exists(home):
        return name, Past()
    with store.reading(home) as record:
        same = draft_to_replace(record, name)
        return same.name if same else name, past_of(record, with_people=with_people)


def past_of(record: store.Record, *, with_people: bool) -> Past:
    """Gather the sealed rounds."""
    sealed = [round_ for round_ in all_rounds(record) if round_.sealed]
    by_rule = [one for one in sealed if with_people and not one.purged and one.policy.decided_by == "rule"]
    return Past(
        rounds=tuple(round_.document for round_ in sealed),
        rule=rule_in_force(sealed),
        decided=tuple(_decided(record, round_) for round_ in by_rule),
        people=_people(record, sealed),
    )


def _people(record: store.Record, sealed: list[Round]) -> People | None:
    last = next((round_ for round_ in reversed(sealed) if not round_.purged), None)
    if last is None or not any(0 < group.n < ENOUGH for group in last.allocation.groups):
        return None
    facts = table(record, last, "id", "person", "email", "name", "groups")
    groups = facts.pop("groups")
    return People(facts=facts, groups=groups)


def _decided(record: store.Record, round_: Round) -> Decided:
    stored = table(record, round_, "id", "status", "values", "particulars")
    particulars = stored["particulars"] if round_.policy.scores.adjust == "severity" else []
    reviewed = {column for one in particulars for column in one["reviews"]}
    columns = (*round_.policy.merit, *round_.policy.context)
    return Decided(
        round=round_.name,
        ids=stored["id"],
        awarded=[status == "awarded" for status in stored["status"]],
        values={column: stored["values"][column] for column in columns if column in stored["values"]},
        corrected=tuple(_corrected(StoredRoll(record, round_))),
        plain={column: [_plain_mean(one["reviews"].get(column, ())) for one in particulars] for column in reviewed},
    )


def _plain_mean(totals: Sequence[float]) -> float | None:
    return float(mean_score(sum(map(exact, totals), Decimal()), len(totals))) if totals else None


def _corrected(roll: StoredRoll) -> Iterator[Corrected]:
    for move in roll.round.state.moves:
        if move.standing.corrected and (person := roll.find(move.applicant)):
            values = person.columns_changed(move.standing.corrected)
            yield Corrected(id=move.applicant, awarded=move.standing.status == "awarded", values=values)
