"""What the stress tests show, in sentences that the report and the terminal share, each chosen by the numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from scholarship_audit.policy.labels import Labels
from scholarship_audit.policy.names import OTHER_LEVELS
from scholarship_audit.report.sentences.lists import quoted_columns
from scholarship_audit.report.sentences.summary import Summary
from scholarship_audit.results.audit import Gap
from scholarship_audit.results.stress import Loop, NotRun, Relabelling, Sensitivity, Step, StressDocument
from scholarship_audit.stats.arrays import ALPHA
from scholarship_audit.wording.words import message

VERDICTS = {"gap": message("Gap shown"), "none": message("No material gap"), "inconclusive": message("Cannot tell")}
# Misrecording matters where it changes the verdict, or the size of a gap that is shown, by more than this share.
_MATTERS = 0.2
_SMALL_GROUP = 30


@dataclass(frozen=True)
class StressText:
    results: StressDocument
    labels: Labels

    def who(self, about: Gap | Sensitivity, key: str = "group") -> str:
        return self.labels.who(about.column, getattr(about, key))

    def say(self, text: str, **fields: object) -> str:
        """With the followed `group` and its `reference` among the fields."""
        followed = self.results.followed
        return self.labels.words.say(
            text, group=self.who(followed), reference=self.who(followed, "reference"), **fields
        )

    def size(self, fraction: float) -> str:
        """A bias per 100, without a decimal that the simulation cannot support."""
        return self.labels.words.number(round(100 * fraction, 0 if fraction >= 0.02 else 1))

    def class_name(self, name: str) -> str:
        """A class of the model that tells groups apart. The pooled one must not read like a group called “Other”."""
        if name == OTHER_LEVELS:
            return self.say("Remaining groups")
        return self.labels.group(self.results.followed.column, name)

    def columns(self, names: list[str]) -> str:
        return self.labels.words.join(quoted_columns(names, self.labels))

    def verdict(self, code: str) -> str:
        return self.labels.words.say(VERDICTS[code])

    @cached_property
    def lead(self) -> Sensitivity:
        return self.results.planted.groups[0]

    @property
    def relabellings(self) -> tuple[Relabelling, ...]:
        test = self.results.misrecorded
        return () if isinstance(test, NotRun) else test.relabellings

    @property
    def loops(self) -> tuple[Loop, ...]:
        test = self.results.feedback
        return () if isinstance(test, NotRun) else test.loops

    def headline(self) -> str:
        reveals, largest = self.lead.reveals, self.lead.plantings[-1].size
        if reveals is not None:
            return self.say(
                "A bias against the “{group}” group would have to reach about {size} in every 100 for the audit to "
                "find it reliably",
                size=self.size(reveals),
            )
        if largest:
            return self.say(
                "If there were a bias against the “{group}” group, the audit could miss it even at {size} in every 100",
                size=self.size(largest),
            )
        return self.say("Even without bias, the “{group}” group would win too few awards for a bias to show")

    def planted(self) -> Iterator[str]:
        largest = self.lead.plantings[-1]
        if size := self.lead.reveals or largest.size:
            yield self.say(
                "A bias of {size} means that, of every 100 applicants in the group, {size} miss an award that they "
                "would have won in “{reference}”.",
                size=self.size(size),
            )
        if self.lead.reveals is not None:
            yield self.say("The audit finds a bias of that size four times in five, and a smaller one less often.")
        elif size:
            yield self.say(
                "The audit found it in only {found:count} of {draws:count} trials.",
                found=largest.found,
                draws=largest.draws,
            )
        if size and self.lead.n < _SMALL_GROUP:
            yield self.say("In so small a group, this depends much on who happened to apply.")
        yield from self.false_alarms()

    def false_alarms(self) -> Iterator[str]:
        planted = self.results.planted
        if self.results.compared > 1:
            yield self.say(
                "With no bias planted, the audit wrongly showed a gap, for any of the {compared:count} groups "
                "compared, in {false_alarms:count} of {draws:count} trials.",
                compared=self.results.compared,
                false_alarms=planted.false_alarms,
                draws=planted.draws,
            )
        else:
            yield self.say(
                "With no bias planted, the audit wrongly showed a gap in {false_alarms:count} of {draws:count} trials.",
                false_alarms=planted.false_alarms,
                draws=planted.draws,
            )
        if planted.too_many:
            yield self.say("That is clearly more than the 1 in 20 that it allows itself.")
        elif planted.false_alarms > ALPHA * planted.draws:
            yield self.say("It allows itself 1 in 20, and the excess here could be chance.")
        else:
            yield self.say("That is within the 1 in 20 that it allows itself.")

    def real_gap(self) -> str:
        gap = self.results.followed
        return self.say(
            "In the decisions as they were made, among applicants alike on record, the gap between “{group}” and "
            "“{reference}” is {estimate:+points} per 100 (95% interval {low:+points} to {high:+points}). The verdict "
            "is “{verdict}”. A negative gap means that the group won less often.",
            verdict=self.verdict(gap.verdict),
            estimate=gap.estimate,
            low=gap.low,
            high=gap.high,
        )

    @cached_property
    def furthest(self) -> Relabelling | None:
        """The relabelling that moves the gap most."""
        moved = [row for row in self.relabellings if row.shift is not None]
        return max(moved, key=lambda row: abs(row.shift or 0), default=None)

    @cached_property
    def verdicts_kept(self) -> tuple[int, int]:
        test = self.results.misrecorded
        repeats = 0 if isinstance(test, NotRun) else test.repeats
        return sum(row.same_verdict for row in self.relabellings), repeats * len(self.relabellings)

    def misrecorded_heading(self) -> str:
        if self.furthest is None:
            return self.say("Misrecorded groups")
        if abs(self.furthest.shift or 0) < 0.005:
            return self.say("Misrecording one in ten of the group moves the gap by under 1 in every 100, on average")
        return self.say(
            "Misrecording one in ten of the group can move the gap by about {size} in every 100",
            size=self.size(abs(self.furthest.shift or 0)),
        )

    def misrecorded(self) -> Iterator[str]:
        if isinstance(self.results.misrecorded, NotRun):
            yield from self.not_run(self.results.misrecorded.reason)
            return
        if self.furthest is not None:
            yield self.say(
                "With one in ten of the “{group}” group recorded as “{reference}”, the measured gap goes from "
                "{before:+points} to {after:+points} per 100 on average, in the case that moves it most.",
                before=self.results.followed.estimate,
                after=self.furthest.gap,
            )
        kept, trials = self.verdicts_kept
        yield self.say(
            "The verdict stayed the same in {kept:count} of {trials:count} trials.", kept=kept, trials=trials
        )

    def ends(self, decider: str, guarded: bool) -> tuple[Step, Step]:
        """A loop's first step and its last."""
        steps = next(loop.steps for loop in self.loops if (loop.decider, loop.guarded) == (decider, guarded))
        return steps[0], steps[-1]

    @cached_property
    def guard_held(self) -> bool:
        first, last = self.ends("rule", True)
        return not last.automatic and last.rows == first.rows

    def feedback_heading(self) -> str:
        if not self.loops:
            return self.say("The feedback loop")
        first, last = self.ends("rule", False)
        shrunk = last.gap is not None and abs(last.gap) < abs(first.gap or 0) / 2
        if first.verdict == "gap" and shrunk:
            return self.say("Without the guard, the rule’s own awards would hide most of the committee’s gap")
        if first.verdict != "none" and last.verdict == "none":
            return self.say(
                "Without the guard, the rule’s own awards would turn an open question into “No material gap”"
            )
        return self.say("What the audit would measure if automatic awards joined the history")

    def feedback(self) -> Iterator[str]:
        if isinstance(self.results.feedback, NotRun):
            yield from self.not_run(self.results.feedback.reason)
            return
        first, last = self.ends("rule", False)
        guarded = self.ends("rule", True)[1]
        yield self.say(
            "If ten rounds of the rule’s awards were audited as if people had made them, the gap at equal merit, "
            "whatever the context, would go from {before:+points} to {after:+points} per 100.",
            before=first.gap,
            after=last.gap,
        )
        if last.verdict != first.verdict:
            before = self.verdict(first.verdict)
            after = self.verdict(last.verdict)
            yield self.say("Its verdict would change from “{before}” to “{after}”.", before=before, after=after)
        if self.guard_held:
            yield self.say("The retraining guard left all those awards out, and the gap did not move.")
        else:
            yield self.say(
                "The retraining guard did not fully hold: it let {automatic:count} of the rule’s decisions through and "
                "left out {lost:count} made by people, for a gap of {gap:+points}.",
                lost=first.rows - guarded.rows + guarded.automatic,
                automatic=guarded.automatic,
                gap=guarded.gap,
            )

    def not_run(self, reason: str) -> Iterator[str]:
        yield self.say("This test could not be run.")
        yield self.labels.words.say(reason)

    def scope(self) -> Iterator[str]:
        results = self.results
        yield self.say(
            "These are simulations that test the audit itself, starting from {rows:count} past decisions. They change "
            "no award and name nobody.",
            rows=results.rows,
        )
        if results.rows < results.of:
            yield self.say(
                "Those decisions are a random sample of the {of:count} in the history, and every figure here is the "
                "sample’s. An audit of them all is more precise.",
                of=results.of,
            )

    def limits(self) -> Iterator[str]:
        yield self.say(
            "The planted bias falls on every member of a group alike. One that works through a merit or context "
            "column, or strikes only some of a group, is not tested."
        )
        if self.results.fitted_rows < self.results.rows:
            rows = self.results.fitted_rows
            yield self.say("Only the {rows:count} applicants who have every value are simulated.", rows=rows)
        if self.results.repeat_applicants:
            yield self.say(
                "Some people applied more than once. Their decisions are redrawn independently, so the real audit may "
                "find somewhat less."
            )

    def steps(self) -> Iterator[str]:
        results, gap = self.results, self.results.followed
        if results.bundled:
            yield self.say(
                "These applicants are synthetic. To test your own programme, type: scholarship-audit stress HISTORY "
                "--policy POLICY"
            )
            return
        if results.planted.too_many:
            yield self.say("Treat a gap that is only just shown with caution: false alarms were too frequent here.")
        if gap.verdict == "inconclusive":
            yield self.say(
                "Do not read “Cannot tell” as “no bias”. More rounds audited together can show a smaller gap."
            )
        if self.furthest is not None:
            kept, trials = self.verdicts_kept
            resized = gap.verdict == "gap" and abs(self.furthest.shift or 0) > _MATTERS * abs(gap.estimate or 0)
            if resized or kept < (1 - _MATTERS) * trials:
                column = self.labels.column(gap.column)
                yield self.say(
                    "Check how “{column}” is collected: errors in it could alter the finding.", column=column
                )
        if self.loops:
            yield self.say(
                "When you add a round to the history, keep its ids and name it in a round column, for the guard."
            )

    def summary(self) -> Summary:
        parts = {
            self.say("Planted truth"): self.planted(),
            self.say("Actual gap"): [self.real_gap()],
            self.say("Misrecorded groups"): self.misrecorded(),
            self.say("The feedback loop"): self.feedback(),
            self.say("What this is"): self.scope(),
            self.say("Limits"): self.limits(),
        }
        paragraphs = tuple((title, " ".join(sentences)) for title, sentences in parts.items())
        return Summary(
            self.say("A test of the audit, not a finding about the committee"),
            self.headline(),
            paragraphs,
            tuple(self.steps()),
        )
