"""What the annotations already say about a pair of a node and a term."""

import numpy as np

from nonet.dataset.dataset import Dataset
from nonet.graph.annotations import annotated, annotation_matrix

# In rising order of precedence. `curated` is any evidence that is neither trusted nor IEA.
STATUSES = ("new", "unmapped", "electronic", "curated", "NOT", "known")
NEW, UNMAPPED, ELECTRONIC, CURATED, NEGATED, KNOWN = range(len(STATUSES))


def pair_statuses(data: Dataset, nodes: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Return `(nodes, columns)` STATUSES. Annotations reach up the hierarchy, and NOT down."""
    rows, ancestors, known = data.annotations, data.hierarchy.ancestors, data.known
    rows = rows[np.isin(rows["node"], nodes) & ~rows["negated"] & (rows["evidence"] != "IEA")]
    curated = annotation_matrix(rows, len(data.nodes), data.hierarchy)
    implies = ancestors[:, columns]
    status = np.full((len(nodes), len(columns)), NEW, np.int8)
    status[~data.mapped[nodes]] = UNMAPPED
    status[(known.weak[nodes] @ implies).nonzero()] = ELECTRONIC
    status[(curated[nodes] @ implies).nonzero()] = CURATED
    status[(known.negated[nodes] @ ancestors[columns].T).nonzero()] = NEGATED
    if data.exclusive:
        status[annotated(known.trusted[nodes])] = NEGATED
    status[(known.trusted[nodes] @ implies).nonzero()] = KNOWN
    return status
