"""One criterion that readers scored, read once for all the sentences, charts and lists about it."""

from dataclasses import dataclass
from typing import Any

from scholarship_audit.policy.labels import Labels
from scholarship_audit.results.document import Document
from scholarship_audit.results.readers import Lean, ScoreGap, Scoring

_LEVEL = 0.05
# Under this spread of chance, two decimals would hide most of a difference.
_FINE_SPREAD = 0.1


@dataclass(frozen=True)
class Passage:
    """A heading that states a finding, and the sentences under it."""

    heading: str
    sentences: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


@dataclass(frozen=True)
class Scored:
    """A criterion's `scoring`, within its `results`."""

    scoring: Scoring
    results: Document
    labels: Labels

    def say(self, text: str, /, **fields: Any) -> str:
        return self.labels.words.say(text, **fields)

    def count(self, one: str, many: str, n: int, /, **fields: Any) -> str:
        return self.labels.words.count(one, many, n, **fields)

    @property
    def key(self) -> str:
        return self.scoring.criterion

    @property
    def name(self) -> str:
        return self.labels.column(self.key)

    def titled(self, text: str) -> str:
        """Say which criterion a text is about, where there are several."""
        if len(self.results.readers) == 1:
            return text
        return self.say("{criterion}: {finding}", criterion=self.name, finding=text[:1].lower() + text[1:])

    @property
    def is_beside_history(self) -> bool:
        """Whether these are a round's scores, in a report whose other findings are about past decisions."""
        return bool(self.results.allocation and self.results.audit and not self.results.provisional)

    @property
    def lower_is_better(self) -> bool:
        return self.labels.policy.merit[self.key].better == "lower"

    def is_worse(self, difference: float) -> bool:
        """Whether a difference in scores is to the applicant's cost."""
        return (difference > 0) == self.lower_is_better

    @property
    def is_adjusted(self) -> bool:
        """Whether severity is taken out of the scores that count. Past decisions rested on the plain means."""
        return self.scoring.adjusted and bool(self.scoring.severity) and self.results.kind != "audit"

    @property
    def severity_differs(self) -> bool:
        """Whether chance is ruled out as the reason why some readers score higher than others."""
        p_value = self.scoring.severity_p_value
        overall = p_value is not None and p_value < _LEVEL
        return overall or any(one.beyond_chance for one in self.scoring.severity)

    @property
    def has_severities(self) -> bool:
        return any(one.estimate for one in self.scoring.severity)

    @property
    def shares(self) -> tuple[int, ...]:
        """The percentages of file, reader and chance, which add up to 100; none where scores were not split."""
        scoring = self.scoring
        variances = [(sd or 0) ** 2 for sd in (scoring.sd_file, scoring.sd_reader, scoring.sd_noise)]
        if scoring.unsplit or not sum(variances):
            return ()
        file = round(100 * variances[0] / sum(variances))
        reader = min(round(100 * variances[1] / sum(variances)), 100 - file)
        return file, reader, 100 - file - reader

    @property
    def style(self) -> str:
        """The format of a difference in scores."""
        spread = max(self.scoring.sd_noise or 0, self.scoring.sd_file or 0)
        return "significant" if 0 < spread < _FINE_SPREAD else "2"

    @property
    def severity_style(self) -> str:
        """The format that shows every published digit."""
        return "+2" if all(round(one.estimate, 2) == one.estimate for one in self.scoring.severity) else "+exact"

    def size(self, difference: float | None) -> str:
        """A difference in scores, without its sign."""
        return self.labels.words.number(None if difference is None else abs(difference), self.style)

    @property
    def gaps_shown(self) -> list[ScoreGap]:
        """The largest first."""
        shown = [gap for gap in self.scoring.gaps if gap.verdict == "gap"]
        return sorted(shown, key=lambda gap: -abs(gap.estimate or 0))

    @property
    def leans(self) -> tuple[Lean, ...]:
        """A numbered column may be several people, so nothing is laid at its door."""
        return () if self.scoring.numbered else self.scoring.leans


def scored_in(results: Document, labels: Labels) -> list[Scored]:
    return [Scored(scoring, results, labels) for scoring in results.readers]
