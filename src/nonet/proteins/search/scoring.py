"""BLOSUM62 with BLASTP's gap costs, and how often chance reaches a score."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr
from scoring_matrices import ScoringMatrix

AMINO_ACIDS = "ARNDCQEGHILKMFPSTWYV"
# The last row and column are those of an unknown residue.
BLOSUM62 = np.asarray(ScoringMatrix.from_name("BLOSUM62").shuffle(AMINO_ACIDS + "X"), np.int32)
GAP_OPEN, GAP_EXTEND = 11, 1
# The composition of Swiss-Prot.
BACKGROUND = np.array([8.3, 5.5, 4.1, 5.5, 1.4, 3.9, 6.7, 7.1, 2.3, 5.9,
                       9.7, 5.8, 2.4, 3.9, 4.7, 6.6, 5.4, 1.1, 2.9, 6.9]) / 100.1  # fmt: skip

# Karlin-Altschul parameters of gapped alignments under these scores.
_LAMBDA, _K = 0.267, 0.041
# The mean and variance of a chance alignment's length are linear in its score: (slope, intercept).
_LENGTH_MEAN, _LENGTH_VARIANCE = (1.9, -26.6), (42.6, -903.3)


def plain_self_scores(sequences: Sequence[str]) -> np.ndarray:
    by_letter = np.zeros(256, np.int64)
    by_letter[list(AMINO_ACIDS.encode())] = BLOSUM62.diagonal()[:-1]
    letters = (np.frombuffer(text.encode("ascii", "replace"), np.uint8) for text in sequences)
    return np.array([by_letter[codes].sum() for codes in letters])


def bit_scores(scores: np.ndarray) -> np.ndarray:
    return (_LAMBDA * scores - np.log(_K)) / np.log(2)


def e_values(
    scores: np.ndarray, query_lengths: np.ndarray, target_lengths: np.ndarray, residues: int
) -> np.ndarray:
    """Return how many chance hits a query has at each score, in targets of `residues` in all.

    An alignment needs room, so it can start in only a part of each sequence (Park et al. 2012).
    """
    mean = _LENGTH_MEAN[0] * scores + _LENGTH_MEAN[1]
    variance = np.maximum(
        _LENGTH_VARIANCE[0] * scores + _LENGTH_VARIANCE[1], 2 * _LENGTH_VARIANCE[0] / _LAMBDA
    )
    starts, both_fit = 1.0, 1.0
    for lengths in (query_lengths, target_lengths):
        z = (lengths - mean) / np.sqrt(variance)
        starts *= np.sqrt(variance) * (z * ndtr(z) + np.exp(-z * z / 2) / np.sqrt(2 * np.pi))
        both_fit *= ndtr(z)
    area = starts + variance * both_fit
    return _K * area * np.exp(-_LAMBDA * scores) * residues / target_lengths
