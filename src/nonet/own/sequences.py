"""A user's protein sequences, matched to nodes by name."""

import logging
import re
from collections import defaultdict

import numpy as np
import pandas as pd

from nonet.errors import InputError
from nonet.graph.records import plain_nodes
from nonet.io.atomic import PathLike
from nonet.io.fasta import Record, read_fasta
from nonet.io.names import hint
from nonet.providers.ledger import dropped_table

STAGE = "own_sequences"


def node_table(names: np.ndarray, fasta: PathLike | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the node table, with the sequences of `fasta`, and the records left out."""
    nodes, known = plain_nodes(names), set(names)
    if fasta is None:
        return nodes, dropped_table(STAGE, [])
    offers: dict[str, list[Record]] = defaultdict(list)
    dropped = []
    for record in read_fasta(fasta):
        name = next((name for name in record.names if name in known), None)
        if name is None:
            dropped.append((record.header.split()[0], "not a node of the network"))
        elif not record.sequence:
            dropped.append((name, "its record has no sequence"))
        else:
            offers[name].append(record)
    if not offers:
        raise InputError(
            f"{fasta}: no sequence is named after a node of the network; "
            f"the first is {dropped[0][0]}. {hint(dropped[0][0], names)}"
        )
    sequences = {}
    for name, records in offers.items():
        if len(set(records)) > len({record.header for record in records}):
            raise InputError(f"{fasta}: a second sequence for {name}, headed alike. Keep one.")
        best, *others = sorted(set(records), key=lambda record: _rank(record, name))
        sequences[name] = best.sequence
        dropped += [(other.header.split()[0], "another isoform is used") for other in others]
    logging.info("%s: sequences of %d nodes; %d left out.", fasta, len(sequences), len(dropped))
    nodes["sequence"] = [sequences.get(name, "") for name in names]
    return nodes, dropped_table(STAGE, dropped)


def _rank(record: Record, name: str) -> tuple[bool, bool, bool, int, str]:
    """First comes the node's very name, then UniProt's canonical entry, and then the longest."""
    word = record.header.split()[0]
    is_isoform = bool(re.match(r"\w\w\|\w+-\d+\|", word))
    return (
        word != name,
        not word.startswith("sp|"),
        is_isoform,
        -len(record.sequence),
        record.header,
    )
