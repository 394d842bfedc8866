"""Interactions as any provider reports them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Pairs:
    """`pairs` is `(rows, 2)` positions in `genes`, with the provider's loops and repeats.

    `genes` has `id` (the provider's), `symbol`, and the lists `synonyms`, `accessions` (of
    Swiss-Prot), `entrez` and other `identifiers`. Some providers give each row a score.
    """

    genes: pd.DataFrame
    pairs: np.ndarray
    scores: np.ndarray | None = None
