"""The terms of a committee's rule: learned from a history, and applicable to new applicants."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from scholarship_audit.findings.columns import Measured, column_of, counted, read_columns
from scholarship_audit.findings.contests import round_codes, round_column
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.model import Policy, Role
from scholarship_audit.policy.names import NOT_STATED, OTHER_LEVELS, level_key
from scholarship_audit.results.audit import Note
from scholarship_audit.stats.arrays import Flags, Floats
from scholarship_audit.stats.collinear import correlations, dependencies

# A context level has a weight of its own if it is among the commonest MOST_LEVELS, and has FEWEST_ROWS.
MOST_LEVELS = 30
FEWEST_ROWS = 5


@dataclass(frozen=True)
class DesignTerm:
    """A number (`level` None), or 1 for the members of a level. `mean` is over the history's fitted rows."""

    column: str
    level: str | None
    reference: str | None
    role: Role
    mean: float


@dataclass(frozen=True)
class Design:
    """`terms` are in the order of Audit.terms. `levels` holds each category's levels that were not pooled.

    `fitted` marks the history's rows that have every value. `confounded` holds each (column, group) that a merit
    column fixes, so that its term cannot be told from that column's.
    """

    policy: Policy
    terms: tuple[DesignTerm, ...]
    levels: dict[str, tuple[str, ...]]
    notes: tuple[Note, ...]
    confounded: frozenset[tuple[str, str]]
    fitted: Flags

    def matrix(self, cohort: Cohort) -> Floats:
        """A column per term, in the weights' units: the log-odds are Audit.intercept + matrix @ estimates.

        A blank, or a column that the cohort lacks, counts as the history's mean. A level that the history did not
        have counts as OTHER_LEVELS where there is such a term, and else as the reference.
        """
        x = np.empty((len(cohort), len(self.terms)), order="F")
        for name in dict.fromkeys(term.column for term in self.terms):
            own = {j: term for j, term in enumerate(self.terms) if term.column == name}
            if name not in cohort.values and name not in cohort.groups:
                x[:, list(own)] = [term.mean for term in own.values()]
            elif name in self.levels:
                cells = column_of(cohort, name)
                codes = cells.cat.codes.to_numpy()
                known = {spelling: level for level in self.levels[name] for spelling in (level_key(level), level)}
                levels = np.array(
                    [known.get(x) or known.get(level_key(x), OTHER_LEVELS) for x in cells.cat.categories], dtype=object
                )
                for j, term in own.items():
                    x[:, j] = np.append(levels == term.level, term.mean)[codes]
            else:
                ((j, term),) = own.items()
                values = counted(cohort.values[name], self.policy.columns[name])
                x[:, j] = np.where(np.isnan(values), term.mean, values)
        return x


def learn_design(history: Cohort, policy: Policy, columns: Sequence[str] | None = None) -> Design:
    """From the history's active rows. Of collinear `columns` the earlier stays; by default groups, merit, context."""
    order = [*policy.groups, *policy.merit, *policy.context] if columns is None else columns
    readings, notes = read_columns(history, policy, order)
    fitted = np.logical_and.reduce([history.active, *(reading.known for reading in readings)])
    terms: list[DesignTerm] = []
    levels = {}
    for reading in readings if fitted.any() else ():
        own, pooled = _terms(reading, fitted, policy)
        terms += own
        if reading.levels is not None and own:
            levels[reading.column] = (own[0].reference or "", *(term.level or "" for term in own))
        if not own and reading.column not in policy.groups:
            notes.append(Note("constant", reading.column))
        elif pooled:
            notes.append(Note("rare_levels", reading.column, count=len(pooled)))
    design = Design(
        policy=policy, terms=tuple(terms), levels=levels, notes=tuple(notes), confounded=frozenset(), fitted=fitted
    )
    design = _without_collinear(design, history.take(fitted)) if terms else design
    shown = [*policy.merit, *policy.context, *policy.groups]
    return replace(design, terms=tuple(sorted(design.terms, key=lambda term: shown.index(term.column))))


def _terms(reading: Measured, fitted: Flags, policy: Policy) -> tuple[list[DesignTerm], list[str]]:
    """A column's terms, and the levels pooled."""
    name = reading.column
    role = policy.role(name)
    values = reading.values[fitted]
    if reading.levels is None:
        number = DesignTerm(column=name, level=None, reference=None, role=role, mean=float(values.mean()))
        return ([number] if np.ptp(values) else []), []
    tally = np.bincount(values, minlength=len(reading.levels)).tolist()
    sizes = {level: size for level, size in zip(reading.levels, tally, strict=True) if size}
    commonest = sorted(sizes, key=lambda level: -sizes[level])
    named = [level for level in sizes if level_key(level) == level_key(reading.reference or "")]
    reference = min([*named, *commonest], key=lambda level: level == NOT_STATED)
    rare = [x for rank, x in enumerate(commonest) if x != reference and (rank >= MOST_LEVELS or sizes[x] < FEWEST_ROWS)]
    pooled = rare if role == "context" and len(rare) > 1 else []
    if pooled:
        sizes[OTHER_LEVELS] = sum(sizes.pop(level) for level in pooled) + sizes.get(OTHER_LEVELS, 0)
    del sizes[reference]
    return [DesignTerm(name, level, reference, role, size / len(values)) for level, size in sizes.items()], pooled


def _without_collinear(design: Design, fitted: Cohort) -> Design:
    rounds, codes = round_codes(fitted)
    first = max(len(rounds) - 1, 0)
    correlation = correlations((codes[:, None] == np.arange(1, first + 1)).astype(float), design.matrix(fitted))
    names = [round_column(design.policy)] * first + [term.column for term in design.terms]
    kept = list(range(len(names)))
    notes = []
    confounded = set()
    while found := dependencies(correlation[np.ix_(kept, kept)]):
        fixed = {kept[j]: [kept[k] for k in by] for j, by in found.items()}
        name = names[min(fixed)]
        own = [j for j in kept if names[j] == name]
        dropped = [j for j in own if j in fixed]
        causes = sorted({k for j in dropped for k in fixed[j]})
        groups = [design.terms[k - first] for k in causes if names[k] != name and names[k] in design.policy.groups]
        if name in design.policy.merit:
            confounded |= {(term.column, term.level or "") for term in groups}
        elif groups and any(names[k] == name for k in causes):
            # Levels nested in groups, as postal codes are in regions. Leaving out just one would turn the group's
            # term into a comparison of two arbitrary levels.
            dropped = own
        elif name in design.policy.groups:
            # Groups that had a round to themselves can be compared with each other, but not with the reference.
            dropped = [j for j in own if j in fixed or j in causes]
        others = tuple(dict.fromkeys(names[k] for k in causes if names[k] != name))
        levels = [None] if dropped == own else [design.terms[j - first].level for j in dropped]
        notes += [Note("collinear", name, level, others) for level in levels]
        kept = [j for j in kept if j not in dropped]
    terms = tuple(design.terms[j - first] for j in kept[first:])
    return replace(design, terms=terms, notes=(*design.notes, *notes), confounded=frozenset(confounded))
