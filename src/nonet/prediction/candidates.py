"""The new pairs that are worth an experiment."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from nonet.approaches.fusion.scoring import batches

if TYPE_CHECKING:
    from nonet.prediction.folder import Model

BEST_OF_NODE = 3


def gains(scores: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Return score × log2(score / chance): high only if a pair is both likely and specific."""
    gain = np.maximum(scores, 1e-30)
    gain /= np.maximum(chance, 1e-9)
    np.log2(gain, out=gain)
    gain *= scores
    return gain


def most_specific(gain: np.ndarray, model: "Model") -> np.ndarray:
    """Mark the `(nodes, terms)` pairs with a positive gain that no ancestor or descendant beats."""
    above = model.data.hierarchy.ancestors[model.columns][:, model.columns]
    by_term, kept = np.ascontiguousarray(gain.T), np.ascontiguousarray(gain.T > 0)
    for term, (start, end) in enumerate(zip(above.indptr, above.indptr[1:], strict=False)):
        for ancestor in above.indices[start:end]:
            if ancestor != term:
                better = by_term[term] >= by_term[ancestor]
                kept[ancestor] &= ~better
                kept[term] &= better
    return kept.T


def best_pairs(gain: np.ndarray, per_term: int) -> pd.DataFrame:
    """Return `term node gain` of the best among `(terms, nodes)` gains, the highest first."""
    found = []
    for some in batches(np.arange(len(gain)), gain.shape[1]):
        term, node, values = _best(gain[some], per_term)
        found.append(pd.DataFrame({"term": some[term], "node": node, "gain": values}))
    for some in batches(np.arange(gain.shape[1]), len(gain)):
        node, term, values = _best(gain[:, some].T, BEST_OF_NODE)
        found.append(pd.DataFrame({"term": term, "node": some[node], "gain": values}))
    pairs = pd.concat(found).drop_duplicates(["term", "node"])
    return pairs.sort_values(["gain", "term", "node"], ascending=[False, True, True])


def candidate_table(model: "Model", pairs: pd.DataFrame) -> pd.DataFrame:
    term, node = pairs["term"].to_numpy(), pairs["node"].to_numpy()
    who, what = model.data.nodes.iloc[node].reset_index(), model.terms.iloc[term].reset_index()
    parts = [
        who[["accession", "symbol"]],
        what[["term", "term_name"]],
        pairs[["score", "gain"]].reset_index(drop=True).astype(float).round(4),
        what[["term_size", "term_precision"]],
        who[["description"]],
        what[["aspect"]],
        model.reasons(node, term),
    ]
    studied = np.diff(model.data.known.trusted.indptr)[node]
    return pd.concat(parts, axis=1).assign(
        paralogues="", papers=pd.NA, annotations=studied, hit_rate=np.nan
    )


def _best(values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the row, column and value of each row's `count` highest positive values."""
    best = np.argpartition(-values, min(count, values.shape[1] - 1), axis=1)[:, :count]
    kept = np.take_along_axis(values, best, 1)
    return (kept > 0).nonzero()[0], best[kept > 0], kept[kept > 0]
