"""The biological dataset in numbers."""

import numpy as np
import pandas as pd

from nonet.graph.non import NetworkOfNetworks
from nonet.graph.tasks import NEGATIVE, Tasks

_CHAIN_COLUMNS = [
    *("accession", "entry", "chain", "identity", "residues", "contacts"),
    *("modelled", "origin", "name"),
]


def summary(
    network: NetworkOfNetworks, nodes: pd.DataFrame, chains: pd.DataFrame, tasks: Tasks
) -> dict[str, int]:
    return {
        "nodes": network.top.nodes,
        "edges": network.top.edges,
        "mapped_proteins": int((nodes["accession"] != "").sum()),
        "structures": len(chains),
        "residues": int(chains["residues"].sum()),
        "contacts": int(chains["contacts"].sum()),
        "terms": len(tasks.names),
        "negatives": int((tasks.labels == NEGATIVE).any(axis=1).sum()),
    }


def chain_table(chosen: pd.DataFrame, non: NetworkOfNetworks) -> pd.DataFrame:
    """The rows of chains.tsv: the structures `chosen` for nodes, and their networks' sizes."""
    offsets, node = non.inner_offsets, chosen["node"].to_numpy()
    table = chosen.assign(
        residues=np.diff(offsets)[node],
        contacts=np.diff(non.inner.adjacency.indptr[offsets])[node] // 2,
        name=non.names[node],
    )
    return table.sort_values(["accession", "name"]).reindex(columns=_CHAIN_COLUMNS)
