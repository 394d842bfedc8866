"""The table of hits that every aligner returns."""

from collections.abc import Iterable

import pandas as pd

# Ranges count from 1 and include their end. `identity` is a percentage of the aligned columns.
RANGES = ["query_start", "query_end", "target_start", "target_end"]
COLUMNS = {
    "query": "int64",
    "target": "int64",
    "score": "float64",
    "e_value": "float64",
    "identity": "float64",
    **dict.fromkeys(RANGES, "int64"),
}


def hit_table(rows: Iterable[Iterable[object]]) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=list(COLUMNS)).astype(COLUMNS)


def near_best(hits: pd.DataFrame, within: float) -> pd.DataFrame:
    """Keep the hits that reach the share `within` of their query's best score."""
    return hits[hits["score"] >= within * hits.groupby("query")["score"].transform("max")]
