"""The comparison of approaches on each term, as the report reads it."""

from collections.abc import Iterable

import pandas as pd

from nonet.approaches.catalog import APPROACHES
from nonet.io.atomic import PathLike
from nonet.io.tables import load_table
from nonet.report.words import METRICS, in_order

_NUMBERS = ("positives", "depth", "mean", "sem", "random", "p", "q", "rank")


def load_comparison(path: PathLike) -> pd.DataFrame:
    table = load_table(path, numbers=_NUMBERS)
    return table.assign(significant=table["significant"] == "True")


def sides(approaches: Iterable[str]) -> tuple[list[str], list[str]]:
    """Return the single-level and the combined-level ones of the paper's approaches."""
    ranked = [a for a in in_order(approaches) if APPROACHES[a].family in ("graphlet", "deep")]
    single = [a for a in ranked if len(APPROACHES[a].levels) == 1]
    return single, [a for a in ranked if a not in single]


def by_metric(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Split a table by its column `metric`, in the usual order."""
    parts = dict(list(table.groupby("metric")))
    return {metric: parts[metric] for metric in METRICS if metric in parts}


def by_term(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """One metric's `column`, with a row for each term and a column for each approach."""
    return rows.pivot(index="task", columns="approach", values=column)[in_order(rows["approach"])]


def term_facts(rows: pd.DataFrame) -> pd.DataFrame:
    """What one metric's rows say of each term, whatever the approach."""
    facts = rows.drop_duplicates("task").set_index("task")
    return facts[["title", "positives", "depth", "group", "random"]]
