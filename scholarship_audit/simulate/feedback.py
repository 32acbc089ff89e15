"""The feedback loop: each round's automatic awards join the history that the next round learns from."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from scholarship_audit.award.scores import score_all
from scholarship_audit.compare.features import Encoder
from scholarship_audit.compare.forest import leaf_size
from scholarship_audit.compare.setup import MOST_TRAINING_ROWS
from scholarship_audit.findings.contests import round_codes
from scholarship_audit.findings.tallies import with_decisions
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.monitoring.guard import guard_history
from scholarship_audit.monitoring.past import Decided, Past
from scholarship_audit.policy.rule import Rule
from scholarship_audit.results.stress import Decider, Feedback, Loop, NotRun, Step
from scholarship_audit.simulate.ceiling import without_rule
from scholarship_audit.simulate.subject import Subject, best, measure, relearn
from scholarship_audit.stats.arrays import Floats
from scholarship_audit.wording.words import message

ROUNDS = 10
LARGEST_ROUND = 4_000
# A tenth of the comparison's forest, since it is grown ten times.
TREES = 30
LOOPS: tuple[tuple[Decider, bool], ...] = (("rule", True), ("rule", False), ("forest", False))


def feed_back(subject: Subject) -> Feedback | NotRun:
    """Every loop meets the same applicants, drawn with replacement from the history, and awards at its rate."""
    history, rule = subject.history, subject.rule
    if rule is None:
        return NotRun(without_rule(subject))
    start = measure(history, subject)
    if start is None or start.estimate is None:
        return NotRun(message("The gap at equal merit cannot be measured for this group."))
    size = min(LARGEST_ROUND, max(2, len(history) // max(1, len(round_codes(history)[0]))))
    places = int(np.clip(round(size * float(history.awarded.mean())), 1, size - 1))
    rounds = [_applicants(subject, number, size) for number in range(1, ROUNDS + 1)]
    unit = _unit(relearn(history, subject.policy))
    loops = [
        Loop(decider, guarded, tuple(_loop(subject, rule, rounds, places, unit, decider, guarded)))
        for decider, guarded in LOOPS
    ]
    by: Literal["name", "values"] = "name" if "round" in history.facts else "values"
    return Feedback(
        rounds=ROUNDS,
        applicants=size,
        awards=places,
        trees=TREES,
        by=by,
        declared=rule.origin == "declared",
        unit=unit,
        loops=tuple(loops),
    )


def _loop(
    subject: Subject, rule: Rule, rounds: list[Cohort], places: int, unit: str | None, decider: Decider, guarded: bool
) -> Iterator[Step]:
    policy = subject.policy
    rng = subject.random(5)
    past = Past()
    file = _with_facts(subject.history, row=0)
    for number, new in enumerate([*rounds, None]):
        # A guard that left nothing would have taken people's decisions for the rule's; the next audit would show it.
        seen = (guard_history(file, policy, past)[0] if guarded else file) or file
        learned = relearn(seen, policy)
        gap = measure(seen, subject)
        figures = (gap.estimate, gap.low, gap.high, gap.verdict) if gap else (None, None, None, "inconclusive")
        yield Step(number, len(seen), int((seen.facts["row"] < 0).sum()), *figures, _weights(learned, unit))
        if new is None:
            return
        rule = learned if learned and rule.origin != "declared" else rule
        scores = score_all(rule, new.values).floats() if decider == "rule" else _copied(subject, seen, new, rng)
        decided = with_decisions(new, best(scores, places, rng))
        file = _joined(file, decided)
        past = _sealed(past, _name(number + 1), decided)


def _name(number: int) -> str:
    return f"Simulated{number:02}"


def _applicants(subject: Subject, number: int, size: int) -> Cohort:
    """New people, with the values of past ones. A row number of -1 marks them as simulated."""
    rows = subject.model.rows
    name = _name(number)
    drawn = rows.take(subject.random(4, number).integers(len(rows), size=size))
    return _with_facts(drawn, row=-1, id=[f"{name}n{i}" for i in range(size)], person="", round=name)


def _with_facts(cohort: Cohort, **facts: object) -> Cohort:
    """Only the facts that the audit and the guard read. A history without rounds or persons is given none."""
    kept = [name for name in ("standing", "decision", "id", "person", "round") if name in cohort.facts]
    given = {name: value for name, value in facts.items() if name in (*kept, "row", "id")}
    return replace(cohort, facts=pd.DataFrame({"id": "", **{name: cohort.facts[name] for name in kept}, **given}))


def _joined(file: Cohort, decided: Cohort) -> Cohort:
    values, groups, facts = (
        pd.concat([getattr(file, part), getattr(decided, part)], ignore_index=True)
        for part in ("values", "groups", "facts")
    )
    return Cohort(values, groups, facts.astype({"round": "category"}) if "round" in facts else facts)


def _sealed(past: Past, name: str, decided: Cohort) -> Past:
    """What the record would know of the round."""
    values = {
        str(column): cells.astype(object).where(cells.notna(), None).tolist()
        for column, cells in decided.values.items()
    }
    people = Decided(name, decided.facts["id"].tolist(), decided.awarded.tolist(), values)
    return Past(decided=(*past.decided, people))


def _copied(subject: Subject, history: Cohort, new: Cohort, rng: np.random.Generator) -> Floats:
    """The chances of an award by the comparison's production model: a forest on every column, the group included."""
    from sklearn.ensemble import RandomForestClassifier

    past = history.take(np.sort(rng.permutation(len(history))[:MOST_TRAINING_ROWS]))
    encoder = Encoder.learn(past, subject.policy)
    forest = RandomForestClassifier(TREES, min_samples_leaf=leaf_size(len(past)), random_state=subject.policy.seed)
    forest.fit(encoder.encode(past).features, past.awarded)
    return np.asarray(forest.predict_proba(encoder.encode(new).features)[:, -1])


def _unit(rule: Rule | None) -> str | None:
    return next((c.column for c in rule.criteria if not c.levels and abs(c.weight) == 1), None) if rule else None


def _weights(rule: Rule | None, unit: str | None) -> dict[str, float]:
    weights = {c.column: float(c.weight) for c in rule.criteria if not c.levels} if rule else {}
    if rule is None or unit not in weights:
        return {}
    return dict.fromkeys(rule.unused, 0.0) | {column: weight / abs(weights[unit]) for column, weight in weights.items()}
