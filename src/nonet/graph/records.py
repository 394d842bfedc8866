"""The two tables of a dataset: who its top nodes are, and all that is known of their labels."""

import numpy as np
import pandas as pd

# One row a top node, in order. All are text, empty if unknown; lists are joined by "|".
NODE_COLUMNS = (
    "name",
    "accession",
    "symbol",
    "description",
    "synonyms",
    "identifiers",
    "sequence",
)

# `node` is a row of the node table and `term` is in the hierarchy. Rows are not propagated.
# `trusted` rows have evidence that is good enough to train on; `negated` rows say "NOT".
ANNOTATION_COLUMNS = ("node", "term", "evidence", "reference", "trusted", "negated")


def plain_nodes(names: np.ndarray) -> pd.DataFrame:
    """The node table of a dataset that knows only its nodes' names."""
    known = {"name": names, "accession": names, "symbol": names}
    return pd.DataFrame({column: known.get(column, "") for column in NODE_COLUMNS})


def plain_annotations(nodes: np.ndarray, terms: np.ndarray) -> pd.DataFrame:
    """The annotation table of a dataset that knows only that each of `nodes` has its term."""
    values = (nodes.astype(np.int32), terms.astype(str), "", "", True, False)
    return pd.DataFrame(dict(zip(ANNOTATION_COLUMNS, values, strict=True)))
