"""The paper's comparison on each term: significance against random, ranks and the six groups."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from nonet.evaluation.scores import RANDOM
from nonet.graph.hierarchy import Hierarchy
from nonet.graph.tasks import POSITIVE, Tasks

COLUMNS = [
    *("task", "title", "positives", "depth", "approach", "metric", "mean", "sem", "random"),
    *("p", "q", "significant", "rank", "group"),
]
GROUPS = ("S only", "S > C", "S = C", "S < C", "C only", "No sig.")
# Scores that differ by less are equal but for rounding.
_ROUNDING = 1e-12


def compare_terms(
    scores: pd.DataFrame, tasks: Tasks, hierarchy: Hierarchy, **rules: Any
) -> pd.DataFrame:
    """Return `compare`'s table with each term's title, size and depth; empty for classes."""
    is_random = scores["approach"] == RANDOM
    if tasks.exclusive or is_random.all():
        return pd.DataFrame(columns=COLUMNS)
    at = hierarchy.index(tasks.names)
    terms = pd.DataFrame(
        {
            "task": tasks.names,
            "title": hierarchy.titles[at],
            "positives": (tasks.labels == POSITIVE).sum(0),
            "depth": hierarchy.depth[at],
        }
    )
    chance = scores[is_random].groupby(["task", "metric"])["value"].mean().rename("random")
    return terms.merge(compare(scores[~is_random], chance.reset_index(), **rules))[COLUMNS]


def compare(
    scores: pd.DataFrame,
    chance: pd.DataFrame,
    *,
    single: Collection[str],
    combined: Collection[str],
    alpha: float,
    tie: float,
) -> pd.DataFrame:
    """Return a row for each task, approach and metric of one dataset's `scores`.

    Only the significant ones among the `single`-level and `combined`-level approaches are ranked.
    """
    values = scores.groupby(["task", "approach", "metric"])["value"]
    table = values.agg(["mean", "sem", "count"]).reset_index().merge(chance)
    table["p"] = above_chance(table["mean"] - table["random"], table["sem"], table.pop("count"))
    table["q"] = table.groupby(["approach", "metric"])["p"].transform(stats.false_discovery_control)
    table["significant"] = table["q"] < alpha

    contenders = table[table["significant"] & table["approach"].isin([*single, *combined])]
    by_task = contenders.groupby(["task", "metric"])
    ranks = by_task["mean"].transform(lambda means: tied_ranks(means.to_numpy(), tie))
    table["rank"] = ranks.astype("Int64")
    is_single = table["approach"].isin(single).to_numpy()
    rank = table["rank"].to_numpy(float, na_value=np.inf)
    group = np.empty(len(table), object)
    for at in table.groupby(["task", "metric"]).indices.values():
        best = (rank[at][side].min(initial=np.inf) for side in (is_single[at], ~is_single[at]))
        group[at] = term_group(*best)
    return table.assign(group=group)


def above_chance(excess: pd.Series, sem: pd.Series, splits: pd.Series) -> np.ndarray:
    """The p-value of a one-tailed t-test that the mean `excess` over chance is positive.

    Equal scores in all splits give the test's limit: 0 above chance, else 1. One split gives 1.
    """
    varies = sem > _ROUNDING
    p = stats.t.sf(excess / sem.where(varies, 1), np.maximum(splits - 1, 1))
    return np.where(varies, p, np.where((splits > 1) & (excess > _ROUNDING), 0.0, 1.0))


def tied_ranks(means: np.ndarray, tie: float) -> np.ndarray:
    """Rank from 1. Those within `tie` of the best unranked one share its rank, as in 1, 1, 3."""
    ranks = np.zeros(len(means), int)
    while (unranked := ranks == 0).any():
        level = unranked & (means >= means[unranked].max() - tie - _ROUNDING)
        ranks[level] = 1 + np.count_nonzero(ranks)
    return ranks


def term_group(single: float, combined: float) -> str:
    """The group of a term from each side's best rank, which is infinite if none is significant."""
    if np.isinf(combined):
        return "No sig." if np.isinf(single) else "S only"
    if np.isinf(single):
        return "C only"
    return "S = C" if single == combined else "S > C" if single < combined else "S < C"
