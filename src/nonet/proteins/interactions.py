"""The protein interaction network."""

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from nonet.errors import InputError
from nonet.graph.edges import adjacency_from_edges, weights_from_edges
from nonet.graph.non import Level, NetworkOfNetworks
from nonet.io.ledger import Ledger
from nonet.providers.pairs import Pairs


def interaction_network(
    reported: Pairs, *, largest_component: bool, ledger: Ledger
) -> tuple[NetworkOfNetworks, pd.DataFrame]:
    """Return the simple network and its genes, sorted by name.

    A node is named by its symbol, followed by the provider's id if two genes share the symbol.
    """
    genes, pairs = reported.genes, reported.pairs
    shared = genes["symbol"].duplicated(keep=False)
    names = genes["symbol"].mask(shared, genes["symbol"] + "_" + genes["id"]).to_numpy(str)
    order = np.argsort(names)
    names, genes = names[order], genes.iloc[order]
    pairs = np.argsort(order)[pairs]
    adjacency = adjacency_from_edges(pairs, len(names))
    if not adjacency.nnz:
        raise InputError("The interactions join no two different proteins, so there is no network.")

    loops = int((pairs[:, 0] == pairs[:, 1]).sum())
    ledger.tally("interaction of a protein with itself", loops)
    ledger.tally("repeat of an interaction", len(pairs) - loops - adjacency.nnz // 2)
    ledger.remain("Without loops and repeats", "edges", adjacency.nnz // 2)

    keep = np.diff(adjacency.indptr) > 0
    ledger.drop("protein that interacts only with itself", names[~keep])
    if largest_component:
        component = connected_components(adjacency, directed=False)[1]
        inside = component == np.bincount(component).argmax()
        ledger.drop("protein outside the largest component", names[keep & ~inside])
        keep = inside
    kept = adjacency[keep][:, keep].sorted_indices()
    ledger.tally("edge outside the largest component", (adjacency.nnz - kept.nnz) // 2)
    ledger.remain("Network", "edges", kept.nnz // 2)
    ledger.remain("Network", "proteins", keep.sum())
    weights = None
    if reported.scores is not None:
        weights = weights_from_edges(pairs, reported.scores, len(names))[keep][:, keep]
    network = NetworkOfNetworks((Level.single(kept, weights),), names[keep])
    return network, genes[keep].assign(name=names[keep]).reset_index(drop=True)
