"""What a table of intervals lets one claim."""

from collections.abc import Collection
from statistics import NormalDist
from typing import NamedTuple

import pandas as pd

from nonet.evaluation.scores import RANDOM

WIN, TIE, LOSS = "win", "tie", "loss"
_TAIL = 0.025


class Interval(NamedTuple):
    value: float
    low: float
    high: float


class Standing:
    """The approaches of one dataset and protocol, from the rows of `interval_table`.

    `levels` has each approach's `value`, `low` and `high` by the `metric`, the highest first.
    `chance` is what `random` scores.
    """

    def __init__(self, intervals: pd.DataFrame) -> None:
        self._rows = {tuple(row[:3]): Interval(*row[3:]) for row in intervals.to_numpy()}
        levels = intervals[intervals["versus"] == ""].set_index("approach")
        self.metric: str = levels["quantity"].iloc[0]
        self.chance = self.level(RANDOM).value
        levels = levels.drop(RANDOM)[list(Interval._fields)]
        self.levels = levels.sort_values("value", ascending=False, kind="stable")
        self.approaches: list[str] = list(self.levels.index)

    def level(self, approach: str) -> Interval:
        return self._rows[approach, "", self.metric]

    def lead(self, ours: str, theirs: str, quantity: str = "difference") -> Interval:
        """The `difference` or the `ratio` between two approaches on the same test cases."""
        return self._rows[ours, theirs, quantity]

    def outcome(self, ours: str, theirs: str, among: int = 1) -> str:
        """A tie is any difference whose interval holds 0, or that has no interval.

        If `ours` was picked as the best `among` several, the interval is widened, after Bonferroni.
        """
        value, low, high = self.lead(ours, theirs)
        widening = NormalDist().inv_cdf(_TAIL / among) / NormalDist().inv_cdf(_TAIL)
        if value > widening * (value - low):
            return WIN
        return LOSS if -value > widening * (high - value) else TIE

    def best(self, among: Collection[str]) -> str | None:
        """The highest scorer. It is picked on test scores, which flatters it."""
        return next((name for name in self.approaches if name in among), None)

    def contest(self, ours: Collection[str], theirs: Collection[str]) -> str:
        """A side wins if one of its approaches beats every approach of the other side."""
        for side, rivals, outcome in ((ours, theirs, WIN), (theirs, ours, LOSS)):
            if any(all(self.outcome(a, b, len(side)) == WIN for b in rivals) for a in side):
                return outcome
        return TIE


def level_contest(
    standing: Standing, single: Collection[str], combined: Collection[str], *, tie: float
) -> dict[str, str | float]:
    """Set the best `combined`-level approach against the best `single`-level one.

    `by_tie` is the paper's rule, under which any gap above `tie` decides. `by_interval` is ours.
    """
    theirs, ours = str(standing.best(single)), str(standing.best(combined))
    gap, low, high = standing.lead(ours, theirs)
    return {
        "single_approach": theirs,
        "single_mean": standing.level(theirs).value,
        "combined_approach": ours,
        "combined_mean": standing.level(ours).value,
        "gap": gap,
        "low": low,
        "high": high,
        "by_tie": TIE if abs(gap) <= tie + 1e-9 else WIN if gap > 0 else LOSS,
        "by_interval": standing.contest(combined, single),
    }


def score_means(scores: pd.DataFrame) -> pd.DataFrame:
    """The `mean` and `sem` of the rows of scores.tsv, by dataset, protocol, metric and approach."""
    keys = ["dataset", "protocol", "metric", "approach"]
    return scores.groupby(keys)["value"].agg(["mean", "sem"])
