"""What was read, how much of a score is the file, and how many awards hang on the draw of readers."""

from collections.abc import Iterator

from scholarship_audit.award.rule import declared_rule
from scholarship_audit.policy.reviews import fewest_reviews
from scholarship_audit.report.sentences.scored import Passage, Scored
from scholarship_audit.results.readers import Luck, Unsplit
from scholarship_audit.wording.words import message

# In awards.
NEGLIGIBLE = 0.1
# Beyond this, a heading does not quote the file's share.
_WIDEST_INTERVAL = 0.5
_UNSPLIT: dict[Unsplit, str] = {
    "few_shared": message(
        "Too few files were read by two readers or more to tell a harsh reader from a weak file. Have more files read "
        "twice, by different pairs of readers."
    ),
    "one_reader": message("One reader gave every score, so there is nobody to compare them with."),
    "no_spread": message("The scores do not vary enough to be split between file, reader and chance."),
    "too_many": message("There are too many readers for their severity to be estimated."),
}


def headline(scored: Scored) -> str:
    """The main finding: in awards where there is a line, and otherwise in scores."""
    luck = scored.scoring.luck
    return scored.titled(luck_heading(luck, scored) if luck and luck.awards else split_heading(scored))


def reviews(scored: Scored) -> Iterator[str]:
    """What counts and what does not."""
    scoring, count = scored.scoring, scored.count
    if scoring.numbered:
        by = count("in {n:count} numbered column", "in {n:count} numbered columns", scoring.readers)
    else:
        by = count("by {n:count} reader", "by {n:count} readers", scoring.readers)
    yield scored.say(
        "“{criterion}” rests on {reviews} of {files}, {by}.",
        criterion=scored.name,
        reviews=count("{n:count} review", "{n:count} reviews", scoring.reviews),
        files=count("{n:count} file", "{n:count} files", scoring.files),
        by=by,
    )
    if scored.lower_is_better:
        yield scored.say("A lower score is better.")
    yield from _left_out(scored)
    yield from too_few(scored)


def _left_out(scored: Scored) -> Iterator[str]:
    left, count = scored.scoring.left_out, scored.count
    kinds = (
        (left.unfinished, count("{n:count} unfinished review", "{n:count} unfinished reviews", left.unfinished)),
        (left.recused, count("{n:count} recusal", "{n:count} recusals", left.recused)),
        (left.unread, count("{n:count} zero for “not read”", "{n:count} zeros for “not read”", left.unread)),
    )
    if found := [text for n, text in kinds if n]:
        yield scored.say("Not counted: {kinds:list}.", kinds=found)
    yield from conflicts(scored)


def conflicts(scored: Scored) -> Iterator[str]:
    if n := scored.scoring.left_out.conflicted:
        yield scored.count(
            "{n:count} review was by a reader with a conflict of interest, and does not count.",
            "{n:count} reviews were by readers with a conflict of interest, and do not count.",
            n,
        )


def too_few(scored: Scored) -> Iterator[str]:
    policy = scored.labels.policy
    if n := scored.scoring.too_few:
        yield scored.count(
            "{n:count} file has fewer reviews than the {fewest:count} that the policy asks for.",
            "{n:count} files have fewer reviews than the {fewest:count} that the policy asks for.",
            n,
            fewest=fewest_reviews(policy, policy.merit[scored.key]),
        )
        if policy.stages and scored.results.kind == "readers" and not scored.results.digests("applicants"):
            yield scored.say("That count includes any that stopped at an earlier stage.")


def split_heading(scored: Scored) -> str:
    if not scored.shares:
        return scored.say("How far the scores depend on the readers cannot be measured")
    low, high = scored.scoring.reliability_low, scored.scoring.reliability_high
    if low is not None and high is not None and high - low > _WIDEST_INTERVAL:
        return scored.say("There are too few reviews to say how far the scores depend on the readers")
    return scored.say(
        "The files themselves account for {share:percent0} of the differences between reviews",
        share=scored.shares[0] / 100,
    )


def split(scored: Scored) -> Passage:
    """File, reader and chance, and what a further reader would buy."""
    if not scored.shares:
        sentences = [scored.say(_UNSPLIT[scored.scoring.unsplit or "no_spread"])]
        if scored.scoring.adjusted and scored.results.kind != "audit" and not scored.is_adjusted:
            sentences.append(scored.say("The policy asks for severity to be taken out, but the plain means stand."))
        return Passage(split_heading(scored), tuple(sentences))
    return Passage(split_heading(scored), (*shares(scored), *further_reader(scored), _meaning(scored)))


def shares(scored: Scored) -> Iterator[str]:
    file, reader, chance = (share / 100 for share in scored.shares)
    if scored.scoring.numbered:
        text = message(
            "Of the differences between one review and another, {file:percent0} come from the file, {reader:percent0} "
            "from the column, and {chance:percent0} from who read it and from chance."
        )
    else:
        text = message(
            "Of the differences between one review and another, {file:percent0} come from the file, {reader:percent0} "
            "from how harsh or generous its reader is, and {chance:percent0} from chance."
        )
    yield scored.say(text, file=file, reader=reader, chance=chance)
    low, high = scored.scoring.reliability_low, scored.scoring.reliability_high
    if low is not None and high is not None:
        yield scored.say(
            "The file’s share could be from {low:percent0} to {high:percent0} (95% interval).", low=low, high=high
        )
    if reader and not scored.severity_differs and not scored.scoring.numbered:
        yield scored.say("The readers’ share is uncertain, and could be nil.")


def _meaning(scored: Scored) -> str:
    return scored.say(
        "The file’s part is what its readers agree on, which need not be merit. Chance is all else that makes two "
        "readers differ on one file, such as taste, expertise or a tired evening."
    )


def further_reader(scored: Scored) -> Iterator[str]:
    scoring = scored.scoring
    now, then = scoring.reliability_of_mean, scoring.reliability_with_one_more
    if now is None or then is None:
        return
    yield scored.say(
        "A file has {each:1} reviews on average, and in their mean its share is {share:percent0}.",
        each=scoring.reviews / scoring.files,
        share=now,
    )
    if round(100 * then) > round(100 * now):
        yield scored.say("One more review of every file would raise it to {share:percent0}.", share=then)
    else:
        yield scored.say("One more review of every file would hardly raise it.")


def luck_heading(luck: Luck, scored: Scored) -> str:
    if scored.labels.policy.funds:
        return _winners_heading(luck, scored)
    if luck.hang < NEGLIGIBLE:
        return scored.say("Hardly any award hangs on who read the file")
    if not round(luck.hang):
        return scored.say("An award may hang on who read the file")
    if luck.awards == 1:
        return scored.say("The award hangs on who read the files")
    return scored.count(
        "About {n:count} of the {awards:count} awards hangs on who read the file",
        "About {n:count} of the {awards:count} awards hang on who read the file",
        round(luck.hang),
        awards=luck.awards,
    )


def draw(scored: Scored) -> Passage | None:
    """The awards that hang on the draw of readers; or, before the committee meets, why they were not counted."""
    luck = scored.scoring.luck
    if luck and luck.awards:
        sentences = (*hanging(luck, scored), *_remedies(luck, scored), *_basis(scored))
        return Passage(luck_heading(luck, scored), sentences)
    if scored.results.kind == "readers" and scored.shares:
        return Passage(scored.say("The awards that hang on the readers were not counted"), (no_line(scored),))
    return None


def _winners_heading(luck: Luck, scored: Scored) -> str:
    """With many funds, people are counted, and not awards."""
    if not round(luck.hang):
        return scored.say("Hardly any winner would get nothing with other readers")
    return scored.labels.words.count(
        "About {n:count} of the {awards:count} winners would get nothing with other readers",
        "About {n:count} of the {awards:count} winners would get nothing with other readers",
        round(luck.hang),
        awards=luck.awards,
    )


def hanging(luck: Luck, scored: Scored) -> Iterator[str]:
    if scored.labels.policy.funds:
        yield scored.say(
            "Had other readers been drawn, the number of winners left without any fund would average {hang:1} out of "
            "{awards:count}. It would very probably be from {low:count} to {high:count}. Those who would only "
            "get another fund or amount are not counted.",
            **vars(luck),
        )
    elif luck.hang < NEGLIGIBLE:
        yield scored.say("With other readers, the same files would nearly always win.")
    else:
        yield scored.say(
            "Had other readers been drawn, the number of awards going to someone else would average {hang:1} out of "
            "{awards:count}. It would very probably be from {low:count} to {high:count}.",
            **vars(luck),
        )
    if luck.hang - luck.with_one_more >= NEGLIGIBLE:
        yield scored.say("With one more review of every file, it would average {n:1}.", n=luck.with_one_more)
    if luck.to_reread:
        yield scored.count(
            "Another review matters most for {n:count} file near the line.",
            "Another review matters most for {n:count} files near the line.",
            luck.to_reread,
        )
    yield from rule_only(scored)


def rule_only(scored: Scored) -> Iterator[str]:
    """Awards that hang on the readers are the rule's, which a committee need not follow."""
    if scored.scoring.luck and scored.labels.policy.decided_by == "committee":
        yield scored.say("These are the awards that the rule would make; the committee decides.")


def _remedies(luck: Luck, scored: Scored) -> Iterator[str]:
    if luck.to_reread:
        yield scored.say("The list is in readers.xlsx, with the most doubtful first.")
    if round(luck.hang):
        yield scored.say("None of these figures shows that an award is wrong: near the line, scores settle little.")


def _basis(scored: Scored) -> Iterator[str]:
    if scored.results.kind == "readers":
        yield scored.say(
            "The line is drawn among the files that have every score so far, and moves as reviews come in."
        )


def no_line(scored: Scored) -> str:
    """Why the files could not be ranked against a budget, and what to give so that they can."""
    policy = scored.labels.policy
    budget = policy.budget
    if policy.funds:
        return scored.say(
            "Each fund has its own line. Run a draft of the round, with its funds sheet, to see who is near one."
        )
    if not budget.is_set and policy.rule.cutoff is None:
        return scored.say(
            "The policy does not say how many awards there are, so there is no line to be near. Add a [budget] to see "
            "how many awards hang on the readers, and which files to read again."
        )
    if declared_rule(policy) is None:
        return scored.say(
            "The policy does not say what each criterion is worth, so the files cannot be ranked. Add its weights or "
            "shares under [rule]."
        )
    all_scored = all(merit.scored for merit in policy.merit.values())
    needs_applicants = not all_scored or budget.pool or budget.amount_column or policy.eligibility
    if needs_applicants and not scored.results.digests("applicants"):
        return scored.say("The rule needs more than the readers’ scores. Give the applicants’ file too.")
    return scored.say(
        "The scores so far draw no line between the files that would win and the others. Run this again when more "
        "reviews are in, and any other criteria are filled in."
    )
