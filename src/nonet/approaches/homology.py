"""Baseline: transfer labels from sequence hits, weighted by bit score."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, product

import numpy as np
from scipy import sparse

from nonet.approaches.problem import Inputs, Outcome
from nonet.approaches.tuning import Choice, Scorer, tuned
from nonet.evaluation.problem import Labelled, Problem
from nonet.graph.tasks import POSITIVE, UNKNOWN

# A hit weighs (bits / 100) ** power; the share of positives among all nodes weighs `prior`.
GRID = [
    {"power": power, "prior": prior}
    for power, prior in product((0.5, 1.0, 1.5, 2.0, 3.0), (0.01, 1.0, 3.0, 10.0, 30.0, 300.0))
]


def fit_score(inputs: Inputs, problems: Sequence[Problem]) -> Iterator[Outcome]:
    for problem in problems:
        yield tuned(scorer(inputs), GRID, problem)


def scorer(inputs: Inputs) -> Scorer:
    return partial(transfer_scores, inputs["sequence_hits"]["bits"])


def transfer_scores(
    bits: sparse.csr_array, train: Labelled, choices: Sequence[Choice], nodes: np.ndarray
) -> Iterator[np.ndarray]:
    hits = bits[nodes][:, train.nodes].astype(float) / 100
    positive, known = train.labels == POSITIVE, train.labels != UNKNOWN
    share = positive.sum(0) / np.maximum(known.sum(0), 1)
    for power, same in groupby(choices, lambda choice: choice["power"]):
        weights = hits.power(power)
        excess, total = weights @ (positive - share * known), weights @ known
        for choice in same:
            # In this form nodes without a hit tie exactly.
            yield share + excess / (total + choice["prior"])
