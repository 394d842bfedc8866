"""A user's protein sequences, matched to nodes by name."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from nonet.errors import InputError
from nonet.graph.records import plain_nodes
from nonet.io.atomic import PathLike
from nonet.io.fasta import Record, read_fasta, record_of
from nonet.io.ledger import Ledger
from nonet.io.names import hint


def node_table(
    names: np.ndarray, source: PathLike | Mapping[Any, Any] | None, ledger: Ledger
) -> pd.DataFrame:
    """Return the node table, with the sequences of a FASTA file or of a mapping by node."""
    nodes, known = plain_nodes(names), set(names)
    if source is None:
        return nodes
    if isinstance(source, str | os.PathLike):
        where, records = str(source), read_fasta(source)
    else:
        where = "the sequences"
        records = [record_of(str(n), str(getattr(s, "seq", s)), where) for n, s in source.items()]
    offers: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        name = next((name for name in record.names if name in known), None)
        if name is None:
            ledger.drop("not a node of the network", record.header.split()[:1])
        elif not record.sequence:
            ledger.drop("its record has no sequence", [name])
        else:
            offers[name].append(record)
    if records and not offers:
        first = records[0].header.split()[0]
        raise InputError(
            f"{where}: no sequence is named after a node of the network; the first is {first}. "
            + hint(first, names)
        )
    sequences = {}
    for name, offered in offers.items():
        if len({record for record in offered if record.header == name}) > 1:
            raise InputError(f"{where}: a second sequence for {name}. Keep one.")
        best, *others = sorted(set(offered), key=lambda record: _rank(record, name))
        sequences[name] = best.sequence
        ledger.drop("another isoform is used", (other.header.split()[0] for other in others))
    logging.info("%s: %d records give sequences to %d nodes.", where, len(records), len(sequences))
    return nodes.assign(sequence=[sequences.get(name, "") for name in names])


def _rank(record: Record, name: str) -> tuple[bool, bool, bool, int, Record]:
    """First comes the node's very name, then UniProt's canonical entry, and then the longest."""
    word = record.header.split()[0]
    is_isoform = bool(re.match(r"\w\w\|\w+-\d+\|", word))
    return word != name, not word.startswith("sp|"), is_isoform, -len(record.sequence), record
