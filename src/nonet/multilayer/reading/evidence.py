"""What a user knows beforehand: sure matches, and scores such as sequence similarity."""

import logging
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from nonet.errors import InputError
from nonet.io.atomic import PathLike
from nonet.io.user_tables import EDGE_COLUMNS, read_table
from nonet.multilayer.network import MultilayerNetwork

# A file, a table with the file's columns, or a mapping from source to target or from pair to score.
Pairs: TypeAlias = PathLike | pd.DataFrame | Mapping

_KNOWN_COLUMNS = {
    "source": (*EDGE_COLUMNS["source"], "query", "qseqid"),
    "target": (*EDGE_COLUMNS["target"], "subject", "sseqid"),
}
_PRIOR_COLUMNS = _KNOWN_COLUMNS | {"score": ("similarity", "bitscore", "bits", "weight", "prior")}
_DECIMAL_COMMA = r",(?!\d{3}$)"  # 1,250 could be either, and is refused.


def known_matches(pairs: Pairs, source: MultilayerNetwork, target: MultilayerNetwork) -> np.ndarray:
    """Return (source, target) rows of node numbers."""
    table, place = _table(pairs, _KNOWN_COLUMNS, "known matches")
    found = _located(table, source, target)
    missing = table.index.difference(found["line"])
    if len(missing):
        own, other = table.loc[missing[0], ["source", "target"]]
        raise InputError(
            f"{place} {missing[0]}: `{own}` and `{other}` are not a source node and a target node "
            "of the same layer."
        )
    found = found.drop_duplicates(["row", "column"])
    repeated = found[found.duplicated("row") | found.duplicated("column")]
    if len(repeated):
        line, own, other = repeated.iloc[0][["line", "source", "target"]]
        raise InputError(f"{place} {line}: `{own}` or `{other}` already has another match.")
    return found.sort_values("row")[["row", "column"]].to_numpy()


def prior_odds(
    pairs: Pairs, source: MultilayerNetwork, target: MultilayerNetwork, weight: float
) -> sparse.csr_array:
    """Return log odds, as if half of all matches were drawn in proportion to the scores."""
    table, place = _table(pairs, _PRIOR_COLUMNS, "prior")
    scores = pd.to_numeric(table["score"].str.replace(_DECIMAL_COMMA, ".", regex=True), "coerce")
    bad = table.index[~np.isfinite(scores) | (scores < 0)]
    if len(bad):
        raise InputError(
            f"{place} {bad[0]}: the score `{table.at[bad[0], 'score']}` is not a number of 0 or "
            "more, written with a decimal point. Higher must mean more alike."
        )
    found = _located(table.assign(score=scores), source, target)
    if found.empty:
        raise InputError(
            f"{place} {table.index[0]}: neither this nor any later row names a source node and "
            "then a target node of the same layer."
        )
    if skipped := len(table) - found["line"].nunique():
        logging.warning(
            "%d rows of the prior name no nodes of one layer, and are left out.", skipped
        )
    best = found[found["score"] > 0].groupby(["row", "column"], as_index=False)["score"].max()
    totals = [best.groupby(end)["score"].transform("sum") ** 0.5 for end in ("row", "column")]
    choices = np.maximum(source.sizes, target.sizes)[source.layer_of[best["row"]]]
    odds = weight * np.log1p(choices * best["score"] / totals[0] / totals[1])
    return sparse.csr_array((odds, (best["row"], best["column"])), (len(source), len(target)))


def _table(pairs: Pairs, columns: dict, what: str) -> tuple[pd.DataFrame, str]:
    """Return the pairs, and the words before a row's number in messages."""
    if isinstance(pairs, Mapping):
        rows = [
            (*key, value) if "score" in columns else (key, value) for key, value in pairs.items()
        ]
        pairs = pd.DataFrame(rows, columns=list(columns))
    if isinstance(pairs, pd.DataFrame):
        if pairs.empty or not set(columns) <= set(pairs):
            raise InputError(f"The {what} must have rows, and the columns {', '.join(columns)}.")
        return pairs.reset_index(drop=True).astype(str), f"The {what}, row"
    table = read_table(pairs, columns | {"layer": ()}, required=len(columns))
    if not table.attrs["headed"]:
        if table.attrs["width"] > 3:
            raise InputError(
                f"{pairs}: several columns and no headings. Head {', '.join(columns)}."
            )
        table = table[list(columns)]
    return table, f"{pairs}, line"


def _located(
    table: pd.DataFrame, source: MultilayerNetwork, target: MultilayerNetwork
) -> pd.DataFrame:
    """Add the nodes' numbers, `row` and `column`, and leave out the pairs that have none."""
    located = table.reset_index(names="line")
    if len(source.layers) == 1:
        located = located.drop(columns="layer", errors="ignore")
    for network, end, number in ((source, "source", "row"), (target, "target", "column")):
        layers = np.array(network.layers)[network.layer_of]
        nodes = pd.DataFrame({end: network.names, "layer": layers, number: range(len(network))})
        located = located.merge(nodes, on=[key for key in (end, "layer") if key in located])
    return located
