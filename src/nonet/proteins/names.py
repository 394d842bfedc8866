"""From the names that people use for genes to nodes. An ambiguous name is never guessed."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nonet.errors import InputError
from nonet.io.names import hint, is_date

AMBIGUOUS, UNKNOWN_NAME, DATE = "ambiguous", "unknown", "spreadsheet date"
OUTSIDE = "not in the network"
_ALIAS = "old symbol or alias"
# A name is looked up in this order, so a current symbol beats another gene's old one.
_KINDS = {
    "symbol": "symbol",
    "name": "name",
    "accession": "accession",
    "identifiers": "identifier",
    "synonyms": _ALIAS,
}
# Versions of Ensembl ids, isoforms of accessions, prefixes, and Entrez ids saved as decimals.
_DECORATED = re.compile(
    r"(ens[a-z]*\d{11})\.\d+|([a-z]\d[a-z\d]{3}\d(?:[a-z\d]{4})?)-\d+|(\d+)\.0+"
    r"|(?:uniprot(?:kb)?|entrez|geneid|ncbigene|ensembl):\s*(.+)"
)


def place(
    names: Iterable[str], nodes: pd.DataFrame, outsiders: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Return a row for each name: `given`, `how` it was placed, its `node` or -1, and `symbol`.

    `outsiders` are the organism's proteins that the network lacks: their names are `OUTSIDE`, with
    the `symbol` of their row. For an ambiguous name, `symbol` lists all that it may mean.
    """
    genes = pd.concat([nodes, outsiders])
    given = [str(name).strip() for name in names]
    spellings = [_spellings(name) for name in given]
    wanted = {spelling for options in spellings for spelling in options}
    matches = {how: _matches(genes[column], wanted) for column, how in _KINDS.items()}
    matches[_ALIAS].pop("na", None)  # An old name of XK, and what R writes for a missing value.
    symbols = genes["symbol"].to_numpy(object)
    rows = []
    for name, options in zip(given, spellings, strict=True):
        found = ((how, known[s]) for s in options for how, known in matches.items() if s in known)
        how, hits = next(found, (DATE if is_date(name) else UNKNOWN_NAME, []))
        # Two genes may differ only in case.
        meant = sorted({n for n, cell in hits if cell == name} or {n for n, _ in hits})
        if how != _ALIAS:
            # Genes that encode one protein share its ids, which then mean the one in the network.
            meant = [gene for gene in meant if gene < len(nodes)] or meant
        if len(meant) > 1:
            how = AMBIGUOUS
        elif meant and meant[0] >= len(nodes):
            how = OUTSIDE
        node = meant[0] if meant and how not in (AMBIGUOUS, OUTSIDE) else -1
        rows.append((name, how, node, ", ".join(symbols[meant])))
    return pd.DataFrame(rows, columns=["given", "how", "node", "symbol"]).astype({"node": int})


def find_node(name: str, nodes: pd.DataFrame, outsiders: pd.DataFrame | None = None) -> int:
    _, how, node, symbols = place([name], nodes, outsiders).iloc[0]
    if how == AMBIGUOUS:
        raise InputError(f"`{name}` may mean {symbols}. Name one of those.")
    if how == OUTSIDE:
        gene = "a known gene" if symbols == name else f"the gene {symbols}"
        raise InputError(f"`{name}` is {gene}, but it is not in the network.")
    if node < 0:
        raise InputError(f"`{name}` is not in the network. {hint(name, nodes['symbol'].tolist())}")
    return int(node)


def own_names(nodes: pd.DataFrame) -> set[str]:
    """The nodes' names, symbols and accessions, which unlike aliases and numbers are no words."""
    return {name for column in ("name", "symbol", "accession") for name in nodes[column].tolist()}


def placed_nodes(placements: pd.DataFrame) -> np.ndarray:
    return np.unique(placements.loc[placements["node"] >= 0, "node"])


def _spellings(name: str) -> list[str]:
    key = name.casefold()
    decorated = _DECORATED.fullmatch(key)
    return [key, *filter(None, decorated.groups() if decorated else ())]


def _matches(cells: pd.Series, wanted: set[str]) -> dict[str, list[tuple[int, str]]]:
    found: dict[str, list[tuple[int, str]]] = {}
    # Arrow finds the few cells worth a look, ten times quicker than the loop would.
    texts = pa.array(cells.tolist(), pa.string())
    names = pc.split_pattern(pc.ascii_lower(texts), "|")
    is_wanted = pc.is_in(names.flatten(), pa.array(wanted, texts.type))
    is_odd = pc.or_(
        pc.invert(pc.string_is_ascii(texts)),
        pc.is_in(pc.ascii_lower(texts), pa.array(wanted, texts.type)),
    )
    rows = np.union1d(pc.list_parent_indices(names).filter(is_wanted), np.flatnonzero(is_odd))
    for node, cell in zip(rows.tolist(), texts.take(rows).to_pylist(), strict=True):
        for name in {cell, *cell.split("|")}:
            if name and (key := name.casefold()) in wanted:
                found.setdefault(key, []).append((node, name))
    return found
