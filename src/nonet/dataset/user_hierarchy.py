"""Which of a user's labels imply which, from a table or an OBO file."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from nonet.errors import InputError
from nonet.graph.hierarchy import Hierarchy
from nonet.io.atomic import PathLike
from nonet.io.delimited import Table
from nonet.io.ledger import Ledger
from nonet.io.names import listing
from nonet.io.streams import format_suffix
from nonet.providers.go import read_ontology

_ROLES = {"term": ("(child|term|label)(id|term)?",), "parent": ("parents?(id|term)?|isa",)}


def read_hierarchy(
    path: PathLike, rows: pd.DataFrame, ledger: Ledger
) -> tuple[Hierarchy, pd.DataFrame]:
    """Return the hierarchy for the `label` column of `rows`, and the rows that are in it."""
    if format_suffix(path) != ".obo":
        return _from_table(path, rows["label"]), rows
    ontology = read_ontology(path)
    current, whole = rows["label"].map(ontology.current), ontology.hierarchy
    strays = rows["label"][current.isna()].unique()
    if unknown := [label for label in strays if label not in ontology.obsolete]:
        raise InputError(f"{path}: these labels are not among its ids: {listing(unknown)}.")
    ledger.drop("obsolete, without one successor", strays)
    rows = rows.assign(label=current).dropna()
    kept = np.unique(whole.ancestors[whole.index(rows["label"].unique())].indices)
    # Without aspects, as all of a user's labels are tested alike.
    return Hierarchy(whole.terms[kept], whole.titles[kept], whole.parents[kept][:, kept]), rows


def _from_table(path: PathLike, labels: pd.Series) -> Hierarchy:
    table = Table.read(path, _ROLES, 2, option="")
    if not table.found:
        raise table.doubt("either column may hold the parents")
    found = table.complete(2)
    term, parent = table.names(found["term"]), table.names(found["parent"], filled=False)
    if not (labels.isin(term) | labels.isin(parent)).any():
        raise InputError(f"{path}: it has none of the labels, such as {labels.iloc[0]}.")
    term, parent = term[parent != ""], parent[parent != ""]
    flat = Hierarchy.flat(pd.concat([labels, term, parent]).to_numpy(str))
    links = flat.index(term.to_numpy()), flat.index(parent.to_numpy())
    parents = sparse.csr_array((np.ones(len(term), bool), links), shape=flat.parents.shape)
    component = connected_components(parents, connection="strong")[1]
    if len(loops := term[component[links[0]] == component[links[1]]]):
        raise InputError(f"{path}, line {loops.index[0]}: {loops.iloc[0]} is its own ancestor.")
    return Hierarchy(flat.terms, flat.titles, parents)
