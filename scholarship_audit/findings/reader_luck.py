"""How many awards hang on the draw of readers, and which files most need another reading."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

from scholarship_audit.award.allocate import Awards
from scholarship_audit.award.budget import Chosen
from scholarship_audit.findings.rescoring import ManyFunds, OneList, picked
from scholarship_audit.results.readers import Luck
from scholarship_audit.stats.arrays import ALPHA, Z95, Codes, Floats
from scholarship_audit.stats.reliability import plausible_variances
from scholarship_audit.stats.rereading import Rereading

_MOST_DRAWS = 400
# Draws times files. A large round needs few draws, since the line hardly moves from one to the next.
_MOST_WORK = 300_000
# With fewer draws, a file's chance is worked out from where the line falls, and not counted.
_FEWEST_COUNTED = 100
# A file needs another reading if other readers would reverse its result this often.
_IN_DOUBT = 1 / 3
_GRID = 257


@dataclass(frozen=True, kw_only=True)
class Chances:
    """`chance` and `reread` have a value per eligible applicant, as `Studied.files` gives them."""

    luck: Luck
    chance: Floats
    reread: Codes


def redraw(awards: Awards, column: str, files: pd.DataFrame, *, is_adjusted: bool, seed: int) -> Chances:
    """Redraw the readers of one criterion, all else being as it was. `files` has the eligible applicants' means."""
    plain = files["mean"].to_numpy()
    adjusted = files["adjusted"].to_numpy()
    counted, other = (adjusted, plain) if is_adjusted else (plain, adjusted)
    otherwise = picked(awards, {column: other})
    contest = _Contest(awards, column, adjusted, seed)
    lost, chance = contest.run(awards.advised, is_adjusted=is_adjusted)
    won = int(awards.advised.sum())
    changed = float(lost.mean())
    if len(lost) >= _FEWEST_COUNTED:
        low, high = np.quantile(lost, [ALPHA / 2, 1 - ALPHA / 2], method="nearest")
    else:
        reach = Z95 * np.sqrt((chance * (1 - chance))[awards.advised].sum())
        low, high = np.clip([changed - reach, changed + reach], 0, won)

    ranked = awards.eligible.finalists
    doubt = np.where(awards.advised, 1 - chance, chance) * ranked
    doubtful = np.argsort(-doubt, kind="stable")[: np.count_nonzero(doubt >= _IN_DOUBT)]
    reread = np.zeros(len(doubt), dtype=np.intp)
    reread[doubtful] = np.arange(1, len(doubtful) + 1)
    luck = Luck(
        awards=won,
        hang=changed,
        low=min(float(low), changed),
        high=max(float(high), changed),
        with_one_more=contest.with_one_more(counted, is_adjusted=is_adjusted),
        if_adjusted=changed if is_adjusted else contest.if_adjusted(otherwise),
        moved=int((awards.advised & ~otherwise).sum()),
        to_reread=len(doubtful),
    )
    return Chances(luck=luck, chance=np.where(ranked, chance, np.nan), reread=reread)


class _Contest:
    """A round whose finalists can be scored afresh on one criterion. Each question is put to the same random draws."""

    def __init__(self, awards: Awards, column: str, adjusted: Floats, seed: int) -> None:
        eligible = awards.eligible
        reviews = eligible.reviews[column]
        assert reviews.fit is not None
        counts = reviews.counts(len(eligible))
        reader = np.zeros(len(eligible), dtype=np.intp)
        reader[reviews.file] = reviews.reader
        # Those who stopped at a stage are not ranked, but their reviews say what an ordinary file is like.
        self.read = np.flatnonzero(counts)
        self.files = Rereading.of(reviews.fit, reader[self.read], counts[self.read], adjusted[self.read])
        self.fit = reviews.fit
        self.seed = abs(seed)
        self.draws = int(np.clip(_MOST_WORK // len(eligible), 1, _MOST_DRAWS))

        possible = np.concatenate([reviews.total, self.files.adjusted])
        grid = np.linspace(possible.min(), possible.max(), _GRID)
        self.round = (
            ManyFunds(awards, awards.funded, column, self.read, grid)
            if awards.funded
            else OneList(awards, column, self.read, grid)
        )

    def run(self, winners: Chosen, *, is_adjusted: bool) -> tuple[Codes, Floats]:
        """How many of the `winners` lose in each draw, and everyone's chance of winning."""
        lost = []
        won = np.zeros(len(winners))
        drawn = []
        for quality, noise, rng in self._qualities():
            values = self._read(quality, noise, self.files.counts, rng, is_adjusted=is_adjusted)
            chosen = self.round.winners(values)
            lost.append(np.count_nonzero(winners & ~chosen))
            won += chosen
            drawn.append(values)
        chance = won / self.draws
        if self.draws < _FEWEST_COUNTED:
            # A small fund's line moves from draw to draw, however large the round.
            lines = drawn if isinstance(self.round, ManyFunds) else drawn[-1:]
            chance[self.read] = np.mean([self._chance_of_line(one, is_adjusted=is_adjusted) for one in lines], axis=0)
        return np.array(lost), chance

    def if_adjusted(self, winners: Chosen) -> float:
        """How many of the `winners` would lose on average, with severity taken out."""
        counts = self.files.counts
        drawn = (self._read(quality, noise, counts, rng, is_adjusted=True) for quality, noise, rng in self._qualities())
        return float(np.mean([np.count_nonzero(winners & ~self.round.winners(values)) for values in drawn]))

    def with_one_more(self, counted: Floats, *, is_adjusted: bool) -> float:
        """The awards that other readers would change, had each file had its reviews and one more."""
        counts = self.files.counts
        lost = 0
        for quality, noise, rng in self._qualities():
            afresh = self._read(quality, noise, counts + 1, rng, is_adjusted=is_adjusted)
            further = self._read(quality, noise, 1, rng, is_adjusted=is_adjusted)
            winners = self.round.winners((counts * counted[self.read] + further) / (counts + 1))
            lost += int(np.count_nonzero(winners & ~self.round.winners(afresh)))
        return lost / self.draws

    def _qualities(self) -> Iterator[tuple[Floats, float, np.random.Generator]]:
        """For each draw, the files' qualities and the variance of the noise, which is itself in doubt."""
        rng = np.random.default_rng(self.seed)
        variances = plausible_variances(self.fit, self.files.counts, self.draws, rng)
        for draw, (file, noise) in enumerate(zip(variances.file.tolist(), variances.noise.tolist(), strict=True)):
            rng = np.random.default_rng([self.seed, draw + 1])
            mean, variance = self.files.quality(file, noise)
            yield mean + np.sqrt(variance) * rng.standard_normal(len(mean)), noise, rng

    def _read(
        self, quality: Floats, noise: float, reviews: Codes | int, rng: np.random.Generator, *, is_adjusted: bool
    ) -> Floats:
        blur = self.files.blur(noise, reviews, is_adjusted=is_adjusted)
        return np.asarray(quality + np.sqrt(blur) * rng.standard_normal(len(quality)))

    def _chance_of_line(self, values: Floats, *, is_adjusted: bool) -> Floats:
        """Each file's chance of reaching the line that these values draw for it."""
        at_least, at_most = self.round.to_win(values)
        noise = self.fit.sd_noise**2
        mean, variance = self.files.quality(self.fit.sd_file**2, noise)
        spread = np.sqrt(variance + self.files.blur(noise, self.files.counts, is_adjusted=is_adjusted))
        return np.asarray(np.minimum(ndtr((mean - at_least) / spread) + ndtr((at_most - mean) / spread), 1))
