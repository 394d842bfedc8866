"""Which of a list's genes support a node, and through what."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from nonet.prediction.lists.sources import Source

_SUPPORTERS, _TIES_AT_ONCE = 5, 2**23


def reasons(
    sources: Sequence[Source],
    shares: np.ndarray,
    genes: np.ndarray,
    nodes: np.ndarray,
    symbols: np.ndarray,
) -> pd.DataFrame:
    """Return `because`, `source` and `link` for `nodes`. `symbols` name the list's `genes`.

    `shares` is what each source added to each node. A node's source is the one that added most, of
    those that tie it to any of the genes.
    """
    found = np.full((len(nodes), 3), "", object)
    # What adds nothing is no reason.
    added = np.where(shares[:, nodes] > 1e-6, shares[:, nodes], 0)
    while (waiting := np.flatnonzero(added.any(0))).size:
        waiting = waiting[: _TIES_AT_ONCE // len(genes)]
        best = added[:, waiting].argmax(0)
        added[best, waiting] = 0
        for number in np.unique(best):
            source, rows = sources[number], waiting[best == number]
            for words, ties in source.links(genes, nodes[rows]).items():
                tied = np.flatnonzero(ties.any(0) & (found[rows, 0] == ""))
                strongest = _strongest(ties.T[tied])
                counts = np.count_nonzero(ties[:, tied], axis=0).tolist()
                names = zip(symbols[strongest].tolist(), counts, strict=True)
                found[rows[tied], 0] = [", ".join(some[:count]) for some, count in names]
                found[rows[tied], 1:] = source.name, words
                added[:, rows[tied]] = 0
    return pd.DataFrame(found, nodes, ["because", "source", "link"], dtype="str")


def _strongest(ties: np.ndarray) -> np.ndarray:
    """Return the columns of each row's highest values, in order, without sorting a long list."""
    found = np.empty((len(ties), _SUPPORTERS), int)
    for place in range(_SUPPORTERS):
        found[:, place] = ties.argmax(1)
        ties[range(len(ties)), found[:, place]] = 0
    return found
