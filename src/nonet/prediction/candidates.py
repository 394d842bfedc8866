"""The new pairs that are worth an experiment, without repeats along the ontology or in a family."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from nonet.approaches.fusion.labels import term_likeness
from nonet.approaches.fusion.scoring import batches
from nonet.dataset.dataset import Dataset
from nonet.features.evidence_views import LARGEST_PAPER
from nonet.graph.hierarchy import Hierarchy

_BEST_OF_NODE = 3
# Stricter than what `annotate` calls broad, since a candidate must be worth an experiment.
_COMMON_SHARE = 0.03
_SAME_MEANING, _PARALOGUE_BITS = 0.3, 100
_UNDERSTUDIED_SHARE = 1 / 3


def gains(probabilities: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Return p × log2(p / chance), which is high only if a pair is both likely and specific."""
    gain = np.maximum(probabilities, 1e-30)
    gain /= np.maximum(chance, 1e-9)
    np.log2(gain, out=gain)
    gain *= probabilities
    return gain


def forecast_gains(log_odds: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Turn a forecast's `(terms, nodes)` log-odds into the gains of the `new` pairs.

    Chance is here a term's mean probability of being added.
    """
    probabilities = expit(log_odds, out=log_odds)
    probabilities *= new
    return gains(probabilities, (probabilities.sum(1) / np.maximum(new.sum(1), 1))[:, None])


def too_common_to_test(hierarchy: Hierarchy, columns: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Mark the terms that many labelled nodes have, unless none of `columns` is more specific."""
    return (chance > _COMMON_SHARE) & (hierarchy.parents[columns][:, columns].sum(0) > 0)


def choose(
    data: Dataset,
    columns: np.ndarray,
    gain: np.ndarray,
    chance: np.ndarray,
    homologues: sparse.csr_array | None,
    per_term: int,
) -> pd.DataFrame:
    """Return the candidates among the `(columns, nodes)` pairs with a `gain`, the best first.

    `term` is a place among `columns`. `paralogues` lists the nodes whose rows were folded into a
    row, and `paralogue` says that a homologue has the term already, under any evidence.
    """
    above = data.hierarchy.ancestors[columns][:, columns]
    gain[too_common_to_test(data.hierarchy, columns, chance)] = 0
    alike = term_likeness(data.hierarchy, columns)[:, columns] > _SAME_MEANING
    if homologues is None:
        homologues = sparse.csr_array((len(data.nodes),) * 2)
    pairs = _shortlist(gain, per_term)
    pairs = _without_repeats(pairs, (above + above.T + alike).tocsr(), homologues > _PARALOGUE_BITS)
    term, node = pairs["term"].to_numpy(), pairs["node"].to_numpy()
    listed = data.known.listed @ data.hierarchy.ancestors[:, columns]
    in_family = np.zeros(len(pairs), bool)
    if len(pairs):
        in_family = ((homologues > 0) @ listed).sorted_indices()[node, term]
    studied = how_well_studied(data).iloc[node].reset_index(drop=True)
    return pd.concat([pairs, studied], axis=1).assign(paralogue=in_family)


def how_well_studied(data: Dataset) -> pd.DataFrame:
    """Count each node's `papers`, screens aside, and its terms with trusted evidence.

    The third of the nodes with the fewest papers is `understudied`. Without papers, terms count.
    """
    annotations = measure = np.diff(data.known.trusted.indptr)
    papers = pd.array([None] * len(data.nodes), "Int64")
    if source := data.parts.get("evidence/publications"):
        measure = source.values @ (source.values.sum(0) <= LARGEST_PAPER).astype(int)
        papers = pd.array(measure, "Int64")
    least = measure <= np.quantile(measure[data.mapped], _UNDERSTUDIED_SHARE)
    least &= measure < measure.max()
    return pd.DataFrame({"papers": papers, "annotations": annotations, "understudied": least})


def _shortlist(gain: np.ndarray, per_term: int) -> pd.DataFrame:
    """Return `term node gain` of each term's and each node's best pairs, the highest gain first."""
    found = []
    for some in batches(np.arange(len(gain)), gain.shape[1]):
        term, node, values = _best(gain[some], per_term)
        found.append(pd.DataFrame({"term": some[term], "node": node, "gain": values}))
    for some in batches(np.arange(gain.shape[1]), len(gain)):
        node, term, values = _best(gain[:, some].T, _BEST_OF_NODE)
        found.append(pd.DataFrame({"term": term, "node": some[node], "gain": values}))
    pairs = pd.concat(found).drop_duplicates(["term", "node"])
    return pairs.sort_values(["gain", "term", "node"], ascending=[False, True, True])


def _best(values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the row, column and value of each row's `count` highest positive values."""
    best = np.argpartition(-values, min(count, values.shape[1] - 1), axis=1)[:, :count]
    kept = np.take_along_axis(values, best, 1)
    return (kept > 0).nonzero()[0], best[kept > 0], kept[kept > 0]


def _without_repeats(
    pairs: pd.DataFrame, related: sparse.csr_array, family: sparse.csr_array
) -> pd.DataFrame:
    """Drop each pair that follows one of a `related` term with its node or one of its `family`."""
    terms_of, family_of = (np.split(m.indices, m.indptr[1:-1]) for m in (related, family))
    kept_of_node: list[dict[int, int]] = [{} for _ in family_of]
    related_to = [set(terms.tolist()) for terms in terms_of]
    folded: dict[int, list[int]] = {}
    for row, (term, node) in enumerate(pairs[["term", "node"]].to_numpy().tolist()):
        for other in (node, *family_of[node].tolist()):
            if same := related_to[term].intersection(kept_of_node[other]):
                if other != node and term in same:
                    folded[kept_of_node[other][term]].append(node)
                break
        else:
            kept_of_node[node][term], folded[row] = row, []
    kept = pairs.iloc[list(folded)].reset_index(drop=True)
    return kept.assign(paralogues=pd.Series(folded.values(), dtype=object))
