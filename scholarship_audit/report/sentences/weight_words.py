"""What weighed in the decisions, and what weighs in the rule, as a person would say it."""

from collections.abc import Iterator

from scholarship_audit.findings.proxies import PROXY_AUC
from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences import shape_words, stage_words
from scholarship_audit.report.sentences.lists import quoted_columns
from scholarship_audit.report.sentences.reading import Reading
from scholarship_audit.results.allocation import Allocation
from scholarship_audit.results.audit import Proxy, Term


def weighed(reading: Reading, most: int) -> Iterator[str]:
    """Merit first, and then at `most` so many of the things that ought not to count."""
    words = reading.labels.words
    audit = reading.audit
    if audit.shape and not reading.is_sum:
        yield from shape_words.no_sum(audit.shape, reading.labels)
        return
    if reading.by_rule or not audit.terms:
        return
    if not audit.reliable:
        yield words.say("These decisions are too few, or too clear-cut, to tell how much each thing counted.")
        return
    merit = [term for term in reading.terms if term.role == "merit" and (term.low or 0) * (term.high or 0) > 0]
    if traits := _traits(reading, merit)[: most + 1]:
        yield words.say("Applicants did better with {traits:list}, which the programme counts as merit.", traits=traits)
    if traits := _favoured(reading):
        yield from _beyond_merit(reading, traits[:most])
        if len(traits) > most:
            yield words.say("The full report lists more such things.")
    elif reading.labels.policy.context:
        yield words.say("No clear link was found with the applicants’ other recorded circumstances.")


def leanings(reading: Reading, most: int) -> Iterator[str]:
    """For the report's first page: only what weighed and ought not to have, and whether points describe it at all."""
    words = reading.labels.words
    audit = reading.audit
    if audit.shape and not reading.is_sum:
        yield from shape_words.no_sum(audit.shape, reading.labels)
        return
    if audit.reliable and (traits := _favoured(reading)):
        yield from _beyond_merit(reading, traits[:most])
        if len(traits) > most:
            yield words.say("The section on the committee’s rule has the others.")
        yield from stage_words.only_assessed(reading)
    if audit.fit_check and audit.fit_check.boosting_better:
        yield words.say(
            "A flexible model predicts these decisions clearly better than a sum of points does, so the weights are "
            "only an approximation."
        )


def _favoured(reading: Reading) -> list[str]:
    """The circumstances that are shown to have helped, the weightiest first."""
    context = [term for term in reading.leanings if term.role == "context"]
    return _traits(reading, sorted(context, key=lambda term: -abs(term.estimate)))


def _beyond_merit(reading: Reading, traits: list[str]) -> Iterator[str]:
    say = reading.labels.words.say
    yield say("Other things being equal, applicants with {traits:list} were favoured.", traits=traits)
    if reading.labels.policy.merit:
        yield say("That is not among the programme’s measures of merit, and the records do not say why it counted.")


def counted_by(allocation: Allocation, labels: Labels) -> list[str]:
    """The criteria of the round's rules, each in quotation marks."""
    return quoted_columns((criterion.column for criterion in allocation.criteria if criterion.weight), labels)


def stand_ins(reading: Reading | None, allocation: Allocation | None) -> list[Proxy]:
    """The criteria that go with a group, the strongest first; in a round, those that its rule counts."""
    used = None if allocation is None else {criterion.column for criterion in allocation.criteria if criterion.weight}
    strong = (
        proxy for proxy in (reading.proxies if reading else ()) if proxy.role == "merit" and proxy.auc >= PROXY_AUC
    )
    found: dict[str | None, Proxy] = {}
    for proxy in strong:
        if used is None or proxy.column in used:
            found.setdefault(proxy.column, proxy)
    return list(found.values())


def stand_in(reading: Reading, proxy: Proxy, allocation: Allocation | None) -> Iterator[str]:
    labels = reading.labels
    words = labels.words
    yield words.say(
        "“{column}” partly stands in for “{of}”, so counting it moves awards between the groups.",
        column=labels.column(proxy.column or ""),
        of=labels.column(proxy.of),
    )
    source = (proxy.of, proxy.group, proxy.column)
    part = next((one for one in reading.audit.sources if (one.column, one.group, one.source) == source), None)
    if part and reading.is_sum and (part.low or 0) * (part.high or 0) > 0:
        group = labels.group(proxy.of, proxy.group)
        if part.estimate > 0:
            yield words.say("It has worked in favour of “{group}”.", group=group)
        else:
            yield words.say("It has worked against “{group}”.", group=group)
    worths = allocation.worth if allocation and len(allocation.worth) > 1 else ()
    for worth in (one for one in worths if one.column == proxy.column and one.decides):
        yield words.count(
            "Without it, the rule would give one of this round’s awards to somebody else.",
            "Without it, the rule would give {n:count} of this round’s awards to other people.",
            worth.decides,
        )


def _traits(reading: Reading, terms: list[Term]) -> list[str]:
    """One for each column: of a category, the level that differs most."""
    largest: dict[str, Term] = {}
    for term in terms:
        largest[term.column] = max(term, largest.get(term.column, term), key=lambda one: abs(one.estimate))
    return [_trait(reading, term) for term in largest.values()]


def _trait(reading: Reading, term: Term) -> str:
    """What the favoured have."""
    labels = reading.labels
    say = labels.words.say
    column = labels.column(term.column)
    helps = term.estimate > 0
    if term.level is not None:
        levels = [labels.group(term.column, level) for level in (term.level, term.reference or "")]
        favoured, other = levels if helps else reversed(levels)
        return say(
            "“{favoured}” rather than “{other}” as their “{column}”", favoured=favoured, other=other, column=column
        )
    if term.binary:
        return say("a yes for “{column}”", column=column) if helps else say("a no for “{column}”", column=column)
    return say("a higher “{column}”", column=column) if helps else say("a lower “{column}”", column=column)
