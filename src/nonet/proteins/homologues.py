"""Sequence similarity between the top nodes of a dataset."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from nonet.io.arrays import Arrays
from nonet.proteins.search import search, self_bits


def sequence_hits(
    nodes: pd.DataFrame, homologues: Mapping[str, float], *, threads: int = 1
) -> Arrays:
    """Compare all sequences with all others, and keep hits within `homologues["e_value"]`.

    Returns `bits`, a symmetric matrix without a diagonal that holds a pair if either protein finds
    the other, and `self_bits`, which is 0 for a node without a sequence.
    """
    hits = search(nodes["sequence"], e_value=homologues["e_value"], threads=threads)
    entries = hits["bits"].to_numpy(np.float32), (hits["query"], hits["target"])
    bits = sparse.csr_array(entries, shape=(len(nodes), len(nodes)))
    return {
        "bits": bits.maximum(bits.T).tocsr().sorted_indices(),
        "self_bits": self_bits(nodes["sequence"], threads=threads).astype(np.float32),
    }
