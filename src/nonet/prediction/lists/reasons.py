"""Which of a list's genes support a node, and through what."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from nonet.prediction.lists.experts import Links

_SUPPORTERS = 5


def reasons(
    links: Mapping[str, Links], shares: np.ndarray, nodes: np.ndarray, symbols: pa.Array
) -> dict[str, pd.api.extensions.ExtensionArray]:
    """Return the columns `because`, `source` and `link` for `nodes`.

    `shares` is what each source in `links` added to each node, and `symbols` name the list's genes.
    The source is the one that added most, of those that tie the node to any of the genes.
    """
    names = [(source, words) for source, ties in links.items() for words in ties]
    ties = sparse.vstack([links[source][words] for source, words in names], format="csr")
    ties = ties[:, nodes].tocoo()
    link, gene = np.divmod(ties.row, len(symbols))
    source = np.array([list(links).index(name) for name, _ in names])
    added = np.full((len(names) + 1, len(nodes)), -np.inf)
    added[link, ties.col] = shares[source[link], nodes[ties.col]]
    added[-1] = 1e-6  # What adds nothing is no reason.
    best = added.argmax(0)

    kept = np.flatnonzero(link == best[ties.col])
    kept = kept[np.argsort(ties.col[kept] + 1 / (2 + ties.data[kept].astype(float)), kind="stable")]
    counts = np.bincount(ties.col[kept], minlength=len(nodes))
    kept = kept[np.arange(len(kept)) - np.repeat(counts.cumsum() - counts, counts) < _SUPPORTERS]
    starts = np.r_[0, np.minimum(counts, _SUPPORTERS).cumsum()]
    supporters = pa.ListArray.from_arrays(starts, symbols.cast(pa.string()).take(gene[kept]))
    sources, words = zip(*names, ("", ""), strict=True)
    columns = {
        "because": pc.binary_join(supporters, ", "),
        "source": pa.array(sources).take(best),
        "link": pa.array(words).take(best),
    }
    return {name: pd.array(column, dtype="str") for name, column in columns.items()}
