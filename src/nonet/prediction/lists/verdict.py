"""How far a ranking can be trusted, judged by where it puts the list's own genes."""

import numpy as np
from scipy.special import gammaincc

SIGNIFICANT = 0.05
_PEERS = 200


def beyond_degree(
    scores: np.ndarray, genes: np.ndarray, others: np.ndarray, degrees: np.ndarray
) -> float:
    """Return the p-value of the hypothesis that only their degree marks the `genes` out.

    Each gene then ranks anywhere among the `others` of like degree, and Fisher's method joins these
    ranks. Two genes that are tied to each other rise together, so each counts as half a test.
    """
    others = others[np.argsort(degrees[others], kind="stable")]
    count = int(np.clip(len(others) // 10, min(len(others), 30), _PEERS))
    ends = [np.searchsorted(degrees[others], degrees[genes], side) for side in ("left", "right")]
    first = np.clip((ends[0] + ends[1] - count) // 2, 0, len(others) - count)
    peers = scores[others[first[:, None] + np.arange(count)]]
    ranks = ((peers >= scores[genes, None]).sum(1) + 1) / (count + 1)
    return float(gammaincc(len(genes) / 2, -np.log(ranks).sum() / 2))


def best_cut(is_gene: np.ndarray, counted: np.ndarray) -> int:
    """Return how many rows of a ranking hold the list best, by the F2-score among `counted`.

    It weighs recall twice, since the true members that the list lacks are counted as wrong.
    """
    f_scores = is_gene.cumsum() / (counted.cumsum() + 4 * is_gene.sum())
    return int(f_scores.argmax()) + 1
