"""From feature blocks, one row a top node, to a classifier's input."""

from collections.abc import Iterable

import numpy as np

from nonet.io.arrays import Arrays


def design_matrices(
    blocks: Iterable[Arrays], train: np.ndarray, *others: np.ndarray
) -> list[np.ndarray]:
    """Return the float32 rows of `train`, then of each of `others`, with the blocks side by side.

    Columns are standardised on the training nodes. Each block is divided by the root of its width,
    so that a wide one does not drown a narrow one. A node absent from a block gets its mean, 0.
    """
    parts: list[list[np.ndarray]] = [[] for _ in (train, *others)]
    for block in blocks:
        values, present = block["values"], block["present"]
        known = values[train[present[train]]]
        if not known.size:
            known = np.zeros((1, values.shape[1]))
        mean, spread = known.mean(0, dtype=float), known.std(0, dtype=float)
        varies = spread > 1e-6
        scale = np.divide(1, spread * np.sqrt(varies.sum()), np.zeros_like(spread), where=varies)
        for part, nodes in zip(parts, (train, *others), strict=True):
            rows = np.asarray(values[nodes], np.float32)
            rows -= mean.astype(np.float32)
            rows *= scale.astype(np.float32)
            rows[~present[nodes]] = 0
            part.append(rows)
    return [np.hstack(part) for part in parts]
