"""What a user knows beforehand: sure matches, and scores such as sequence similarity."""

import logging
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from nonet.errors import InputError
from nonet.graph.edge_tables import EDGE_ROLES
from nonet.io import fasta
from nonet.io.atomic import PathLike
from nonet.io.delimited import Columns, Table, read_table
from nonet.io.ledger import Ledger
from nonet.io.streams import format_suffix
from nonet.multilayer.network import MultilayerNetwork
from nonet.parallel import thread_count

# A file, a table with the file's columns, or a mapping from source to target or from pair to score.
Pairs: TypeAlias = PathLike | pd.DataFrame | Mapping

_LOG = logging.getLogger(__name__)
_ENDS = {
    "source": (*EDGE_ROLES["source"], "qseqid|qacc(ver)?|queryid"),
    "target": (*EDGE_ROLES["target"], "sseqid|sacc(ver)?|subjectid"),
}
_SCORES = {"score": ("bits(core)?|similarity|weight|prior",), "evalue": ("expect|eval",)}
_LARGEST_E_VALUE = 1e-5
_BLAST_TABLE = {"source": 0, "target": 1, "score": 11}


def known_matches(pairs: Pairs, source: MultilayerNetwork, target: MultilayerNetwork) -> np.ndarray:
    """Return (source, target) rows of node numbers."""
    table, place = _table(pairs, "known matches")
    found = _located(table, source, target)
    missing = table.index.difference(found["line"])
    if len(missing):
        own, other = table.loc[missing[0], ["source", "target"]]
        raise InputError(
            f"{place} {missing[0]}: `{own}` and `{other}` are not a source node and a target node "
            "of the same layer."
        )
    found = found.drop_duplicates(["row", "column"])
    repeated = found[found.duplicated("row") | found.duplicated("column")]
    if len(repeated):
        line, own, other = repeated.iloc[0][["line", "source", "target"]]
        raise InputError(f"{place} {line}: `{own}` or `{other}` already has another match.")
    return found.sort_values("row")[["row", "column"]].to_numpy()


def prior_scores(
    pairs: Pairs | Sequence[PathLike | Mapping],
    source: MultilayerNetwork,
    target: MultilayerNetwork,
    columns: Columns = None,
    threads: int | None = None,
) -> sparse.csr_array:
    """Return each pair's positive score, higher if alike. An E-value counts as its negative log.

    Two FASTA files, or mappings from nodes to sequences, give bit scores.
    """
    files = list(pairs) if isinstance(pairs, list | tuple) else [pairs]
    if len(files) == 2:
        return _sequence_scores(files, source, target, threads)
    if len(files) != 1 or (
        isinstance(files[0], str | os.PathLike) and format_suffix(files[0]) in fasta.SUFFIXES
    ):
        raise InputError(
            "The prior is one table, or two FASTA files: "
            "`--prior source.fasta --prior target.fasta`."
        )
    table, place = _table(files[0], "prior", columns)
    heading = "score" if "score" in table else "evalue"
    values = pd.to_numeric(table[heading], "coerce")
    bad = table.index[~np.isfinite(values) | (values < 0)]
    if len(bad):
        raise InputError(
            f"{place} {bad[0]}: the score `{table.at[bad[0], heading]}` is not a number of 0 or "
            "more. Higher must mean more alike."
        )
    if heading == "evalue":
        values = -np.log10(values.clip(max(1e-300, min(1e-180, values[values > 0].min()))))
    elif not columns and _are_evalues(values[values > 0]):
        raise InputError(
            f"{place} {values[values > 0].idxmin()}: these scores look like E-values, where lower "
            "means more alike. If so, head the column `evalue`, or give `--prior-columns "
            "1,2,evalue=3`; if not, give `--prior-columns 1,2,score=3`."
        )
    table = table.assign(score=values)
    found = _located(table, source, target)
    turned = _located(
        table.rename(columns={"source": "target", "target": "source"}), source, target
    )
    if len(turned) > 2 * len(found):
        raise InputError(
            f"{place} {turned['line'].min()}: the rows name a target node and then a source node. "
            "Swap the networks, or the columns with --prior-columns."
        )
    best = found[found["score"] > 0].groupby(["row", "column"], as_index=False)["score"].max()
    if best.empty:
        raise InputError(
            f"{place} {table.index[0]}: neither this nor any later row scores a source node and "
            "a target node of the same layer."
        )
    _LOG.info(
        "The prior: %s of %s rows score two nodes of the networks (as `%s`).",
        *(f"{found['line'].nunique():,}", f"{len(table):,}", heading),
    )
    return sparse.csr_array(
        (best["score"], (best["row"], best["column"])), (len(source), len(target))
    )


def _sequence_scores(
    files: list[Any], source: MultilayerNetwork, target: MultilayerNetwork, threads: int | None
) -> sparse.csr_array:
    from nonet.dataset.user_sequences import node_table  # These take a second to load.
    from nonet.proteins.search import search

    own, other = (
        node_table(network.names, file, Ledger("prior"))["sequence"]
        for network, file in zip((source, target), files, strict=True)
    )
    counts = ((side != "").sum() for side in (own, other))
    _LOG.info("The prior: comparing the sequences of %d and %d nodes.", *counts)
    hits = search(own, other, e_value=_LARGEST_E_VALUE, threads=thread_count(threads))
    hits = hits[source.layer_of[hits["query"]] == target.layer_of[hits["target"]]]
    if hits.empty:
        raise InputError("The prior: no sequence of the source is like one of the target.")
    return sparse.csr_array(
        (hits["bits"], (hits["query"], hits["target"])), (len(source), len(target))
    )


def _are_evalues(values: pd.Series) -> bool:
    """Similarities do not span many orders of magnitude, all of them small."""
    top = values.max()
    return bool(top <= 100 and (values.min() < 1e-7 * top or values.quantile(0.25) < 1e-3 * top))


def _table(pairs: Pairs, what: str, columns: Columns = None) -> tuple[pd.DataFrame, str]:
    """Return the pairs, and the words before a row's number in messages."""
    scores = _SCORES if what == "prior" else {}
    needed = [*_ENDS, *scores][:3]
    if not isinstance(pairs, str | os.PathLike | pd.DataFrame | Mapping):
        raise InputError(f"The {what} must be a path, a table or a dict.")
    if isinstance(pairs, Mapping):
        if scores and not all(isinstance(key, tuple) and len(key) == 2 for key in pairs):
            raise InputError("The prior's keys must be pairs of a source node and a target node.")
        rows = [(*key, value) if scores else (key, value) for key, value in pairs.items()]
        pairs = pd.DataFrame(rows, columns=needed)
    if isinstance(pairs, pd.DataFrame):
        if pairs.empty or not set(needed) <= {*pairs, *["score"] * ("evalue" in pairs)}:
            raise InputError(f"The {what} must have rows, and the columns {', '.join(needed)}.")
        return pairs.reset_index(drop=True).astype(str), f"The {what}, row"
    roles = {**_ENDS, **scores, "layer": ()}
    if not scores:
        return read_table(pairs, roles, 2, option=""), f"{pairs}, line"
    table = Table.read(pairs, roles, 3, columns, option="--prior-columns")
    if table.width == 12 and not table.found and all(map(table.is_numeric, range(2, 12))):
        found = _BLAST_TABLE
    else:
        found = table.complete(2 if "evalue" in table.found else 3)
    cells = {
        key: (table.numbers if key in scores else table.names)(at) for key, at in found.items()
    }
    return pd.DataFrame(cells), f"{pairs}, line"


def _located(
    table: pd.DataFrame, source: MultilayerNetwork, target: MultilayerNetwork
) -> pd.DataFrame:
    """Add the nodes' numbers, `row` and `column`, and leave out the pairs that have none."""
    located = table.reset_index(names="line")
    if len(source.layers) == 1:
        located = located.drop(columns="layer", errors="ignore")
    for network, end, number in ((source, "source", "row"), (target, "target", "column")):
        layers = np.array(network.layers)[network.layer_of]
        nodes = pd.DataFrame({end: network.names, "layer": layers, number: range(len(network))})
        located = located.merge(nodes, on=[key for key in (end, "layer") if key in located])
    return located
