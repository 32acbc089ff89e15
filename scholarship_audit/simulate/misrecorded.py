"""Misrecorded groups: some of one group are recorded as its reference. Only totals leave this module."""

import warnings
from dataclasses import replace

import numpy as np

from scholarship_audit.compare.unaware import NEAR_PERFECT_AUC
from scholarship_audit.findings.proxies import find_proxies
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.names import OTHER_LEVELS
from scholarship_audit.results.stress import Misrecorded, Misrecording, NotRun, Relabelling
from scholarship_audit.simulate.subject import Subject, measure, members
from scholarship_audit.stats.arrays import Codes, Flags, Floats
from scholarship_audit.wording.words import message

SHARE = 0.1
# A member is picked with the weight exp(lean × distance from the reference's centroid).
LEANS: dict[Misrecording, int] = {"random": 0, "strategic": -1, "obvious": 1}
FEWEST_MEMBERS = 20
MOST_CLASSES = 6
GROUP, REFERENCE = 0, 1


def misrecord(subject: Subject) -> Misrecorded | NotRun:
    """The decisions and every other column stay as they are. With no such column, picks can only be random."""
    model, gap, policy = subject.model, subject.followed, subject.policy
    rows = model.rows
    group, reference = (members(rows, gap.column, name) for name in (gap.group, gap.reference))
    moved = round(SHARE * int(group.sum()))
    if min(group.sum(), reference.sum()) < FEWEST_MEMBERS:
        return NotRun(message("It needs at least 20 applicants in the group, and 20 in its reference."))
    if min(group.sum() - moved, reference.sum()) < policy.privacy.small_cell:
        return NotRun(
            message("The groups are smaller than the policy’s small cell, so totals could single people out.")
        )
    places = [j for j, term in enumerate(model.design.terms, 1) if term.role != "group"]
    x = model.x[:, places]
    names = [str(model.columns[j]) for j in places]
    proxies = find_proxies(rows, policy) if places else ()
    giveaways = {p.column for p in proxies if p.of == gap.column and p.beyond_chance and p.auc >= NEAR_PERFECT_AUC}
    plain = np.array([name not in giveaways for name in names], dtype=bool)
    views = [x] if places else []
    if plain.any() and not plain.all():
        views.append(x[:, plain])
    classes, truth = _classes(subject)
    distances = np.linalg.norm(x - x[reference].mean(axis=0), axis=1)
    kinds = list(LEANS)[: 3 if places else 1]
    repeats = subject.repeats(20, 10)
    found = []
    for at, kind in enumerate(kinds):
        rng = subject.random(3, at)
        gaps = []
        shares = []
        confusions = []
        for _ in range(repeats):
            picked = pick(group, LEANS[kind] * distances, moved, rng)
            gaps.append(measure(_relabelled(rows, gap.column, picked, gap.reference), subject))
            recorded = np.where(picked, REFERENCE, truth)
            guesses = [classify(view, recorded) for view in views]
            shares.append([(guess[among] == GROUP).mean() for guess in guesses for among in (picked, reference)])
            confusions += [_confusion(recorded, guess, len(classes)) for guess in guesses[:1]]
        estimates = [own.estimate for own in gaps if own and own.estimate is not None]
        mean = float(np.mean(estimates)) if estimates else None
        shift = None if mean is None or gap.estimate is None else mean - gap.estimate
        same = sum(own is not None and own.verdict == gap.verdict for own in gaps)
        confusion = tuple(map(tuple, np.mean(confusions, axis=0).tolist())) if confusions else ()
        found.append(replace(Relabelling(kind, mean, shift, same, *np.mean(shares, 0).tolist()), confusion=confusion))
    columns = tuple(dict.fromkeys(names))
    telltale = tuple(name for name in columns if name in giveaways)
    return Misrecorded(
        n=int(group.sum()),
        moved=moved,
        repeats=repeats,
        columns=columns,
        telltale=telltale,
        classes=classes,
        relabellings=tuple(found),
    )


def pick(among: Flags, log_weights: Floats, count: int, rng: np.random.Generator) -> Flags:
    """Weighted sampling without replacement, by Gumbel's trick, which an outlier's weight cannot overflow."""
    keys = np.where(among, log_weights + rng.gumbel(size=len(among)), -np.inf)
    return np.asarray(keys >= np.partition(keys, -count)[-count])


def classify(x: Floats, recorded: Codes) -> Codes:
    """The likeliest class by a multinomial logistic model in which class j has the weight N / (K × N_j).

    Rows of class -1 are left out of the fit.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(class_weight="balanced", tol=1e-3)
    with warnings.catch_warnings():
        # Classes that a column separates keep the fit creeping on, long after its choices have settled.
        warnings.simplefilter("ignore", ConvergenceWarning)
        model.fit(x[recorded >= 0], recorded[recorded >= 0])
    return np.asarray(model.predict(x))


def _classes(subject: Subject) -> tuple[tuple[str, ...], Codes]:
    """The group, its reference, the largest others, and the rest together. No class is a small cell."""
    gap, fewest = subject.followed, subject.policy.privacy.small_cell
    cells = subject.model.rows.groups[gap.column]
    sizes = cells.value_counts(sort=False).drop([gap.group, gap.reference]).sort_values(ascending=False, kind="stable")
    others = [str(name) for name in sizes[sizes >= fewest].index if name != OTHER_LEVELS]
    names = [gap.group, gap.reference, *others[: MOST_CLASSES - 3]]
    codes = cells.cat.set_categories(names).cat.codes.to_numpy()
    if (codes < 0).sum() < fewest:
        return tuple(names), codes
    return (*names, OTHER_LEVELS), np.where(codes < 0, len(names), codes)


def _relabelled(cohort: Cohort, column: str, picked: Flags, name: str) -> Cohort:
    groups = cohort.groups.copy()
    groups.loc[picked, column] = name
    return replace(cohort, groups=groups)


def _confusion(recorded: Codes, guessed: Codes, classes: int) -> Floats:
    return np.array(
        [np.bincount(guessed[recorded == j], minlength=classes) / (recorded == j).sum() for j in range(classes)]
    )
