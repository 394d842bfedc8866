"""What is known of the top nodes besides their network and their labels."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

Kind = Literal["network", "sets", "vectors"]
# `own` holds a user's sets and vectors.
GROUPS = ("network", "structure", "sequence", "annotations", "literature", "own")
# These say what people already know of a protein, so under cross-validation they hold the answers.
HINDSIGHT = ("annotations", "literature")
OWN_SUFFIX = " (own)"


def source_name(name: str) -> str:
    """Keep a user's source apart from the built-in ones, which are named after their groups."""
    return name + OWN_SUFFIX * (name in GROUPS)


@dataclass(frozen=True)
class Evidence:
    """One source, in one of GROUPS. `values` has a row for each top node.

    For a `network` it is a symmetric sparse matrix of float32 weights. For `sets` it is sparse and
    boolean, and `columns` names the sets. For `vectors` it is dense, with zeros for absent nodes.
    """

    kind: Kind
    group: str
    values: Any
    columns: np.ndarray = field(default_factory=lambda: np.array([], str))
