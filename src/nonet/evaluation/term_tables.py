"""The paper's tables on one dataset's terms, from the comparison of approaches."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from nonet.evaluation.comparison import GROUPS
from nonet.evaluation.measures import RANKING_METRICS

SIGN = "l2_sign"
WON_BY_COMBINED = ("S < C", "C only")
_PROPERTIES = ("positives", "depth")


def term_tables(
    comparison: pd.DataFrame, single: Sequence[str], combined: Sequence[str]
) -> dict[str, pd.DataFrame]:
    """Return, by name, every table that the `single`- and `combined`-level approaches allow."""
    metrics = by_metric(comparison)
    ran = set(comparison["approach"])
    single, combined = ([name for name in side if name in ran] for side in (single, combined))
    tables = {f"terms_{metric}": raw_scores(rows) for metric, rows in metrics.items()}
    summaries: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {}
    if single or combined:
        summaries["ranks"] = partial(rank_counts, approaches=[*single, *combined])
    if single and combined:
        tables["groups"] = group_counts(comparison)
        summaries["overlap_combined"] = partial(combined_overlaps, combined=combined)
        summaries["group_tests"] = group_tests
    if SIGN in single and combined:
        summaries["overlap_sign"] = partial(sign_overlaps, combined=combined)
    for name, summarise in summaries.items():
        parts = {metric: summarise(rows) for metric, rows in metrics.items()}
        tables[name] = pd.concat(parts, names=["metric"]).reset_index("metric")
    return tables


def raw_scores(rows: pd.DataFrame) -> pd.DataFrame:
    """Tables S1 to S4: each approach's mean score, by group and then by falling class size."""
    table = _term_facts(rows).join(_by_term(rows, "mean")).reset_index()
    return table.iloc[np.lexsort((-table["positives"], table["group"].map(GROUPS.index)))]


def group_counts(comparison: pd.DataFrame) -> pd.DataFrame:
    """Table 3: the terms in each group, for each metric and for at least one (`union`)."""
    parts = by_metric(comparison) | {"union": comparison}
    counts = {name: rows.groupby("group")["task"].nunique() for name, rows in parts.items()}
    return (
        pd.DataFrame(counts, index=pd.Index(GROUPS, name="group"))
        .fillna(0)
        .astype(int)
        .reset_index()
    )


def rank_counts(rows: pd.DataFrame, approaches: Sequence[str]) -> pd.DataFrame:
    """On how many terms each of the paper's approaches has each rank, or is not significant."""
    ranks = _by_term(rows, "rank")[approaches]
    counts = {f"rank_{rank}": (ranks == rank).sum() for rank in range(1, ranks.shape[1] + 1)}
    return pd.DataFrame(counts | {"not_significant": ranks.isna().sum()}).reset_index()


def sign_overlaps(rows: pd.DataFrame, combined: Sequence[str]) -> pd.DataFrame:
    """The terms on which SIGN, a combined-level approach, or both have rank 1."""
    first = _by_term(rows, "rank") == 1
    sign, theirs = first[SIGN].to_numpy()[:, None], first[combined]
    table = pd.DataFrame(
        {
            "sign_only": (~theirs & sign).sum(),
            "both": (theirs & sign).sum(),
            "approach_only": (theirs & ~sign).sum(),
        }
    )
    return table.assign(jaccard=table["both"] / table.sum(axis=1)).reset_index()


def combined_overlaps(rows: pd.DataFrame, combined: Sequence[str]) -> pd.DataFrame:
    """Where combining levels wins: the terms on which exactly these approaches have rank 1."""
    first = _by_term(rows, "rank")[combined] == 1
    groups = _term_facts(rows)["group"]
    found = []
    for group in WON_BY_COMBINED:
        winners = first.loc[groups.index[groups == group]].to_numpy()
        sets = Counter("|".join(first.columns[row]) for row in winners)
        found += [(group, names, terms) for names, terms in sets.most_common()]
    return pd.DataFrame(found, columns=["group", "approaches", "terms"])


def group_tests(rows: pd.DataFrame) -> pd.DataFrame:
    """Whether two groups differ in size or in depth: Mann-Whitney tests, with FDR for each."""
    facts = _term_facts(rows)
    filled = [group for group in GROUPS if (facts["group"] == group).any()]
    found = []
    for name in _PROPERTIES:
        for pair in combinations(filled, 2):
            a, b = (facts.loc[facts["group"] == group, name].to_numpy() for group in pair)
            p = np.nan_to_num(stats.mannwhitneyu(a, b).pvalue, nan=1)  # NaN if all are equal.
            found.append((name, *pair, np.median(a), np.median(b), float(p)))
    table = pd.DataFrame(found, columns=["property", "a", "b", "median_a", "median_b", "p"])
    return table.assign(q=table.groupby("property")["p"].transform(stats.false_discovery_control))


def by_metric(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Split a table by its `metric`, in the paper's order."""
    parts = dict(list(table.groupby("metric")))
    return {metric: parts[metric] for metric in RANKING_METRICS if metric in parts}


def _by_term(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    numbers = rows.astype({column: "Float64"}).astype({column: float})  # A rank may be missing.
    return numbers.pivot(index="task", columns="approach", values=column)


def _term_facts(rows: pd.DataFrame) -> pd.DataFrame:
    facts = rows.drop_duplicates("task").set_index("task")
    return facts[["title", "positives", "depth", "group", "random"]]
