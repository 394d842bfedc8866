"""The labels on which approaches are compared."""

from dataclasses import dataclass

import numpy as np

from nonet.io.arrays import load_arrays, save_arrays
from nonet.io.atomic import PathLike

POSITIVE, NEGATIVE, UNKNOWN = 1, 0, -1


@dataclass(frozen=True)
class Tasks:
    """`labels` is `(top nodes, tasks)` int8: POSITIVE, NEGATIVE or UNKNOWN.

    If `exclusive`, the columns are the classes of one task, and a labelled node has exactly one.
    Otherwise each column is a yes-or-no task of its own, such as a GO term.
    """

    names: np.ndarray
    labels: np.ndarray
    exclusive: bool = False

    @classmethod
    def from_classes(cls, classes: np.ndarray, names: np.ndarray) -> "Tasks":
        """One task from each node's index into `names`; -1 is an unlabelled node."""
        labels = (classes[:, None] == np.arange(len(names))).astype(np.int8)
        labels[classes < 0] = UNKNOWN
        return cls(np.asarray(names, str), labels, exclusive=True)

    def save(self, path: PathLike) -> None:
        save_arrays(vars(self) | {"names": np.asarray(self.names, str)}, path, compress=True)

    @classmethod
    def load(cls, path: PathLike) -> "Tasks":
        arrays = load_arrays(path)
        return cls(arrays["names"], arrays["labels"], bool(arrays["exclusive"]))
