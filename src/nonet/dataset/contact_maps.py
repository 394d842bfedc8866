"""Level 1 from one small network a node, such as a protein's contact map."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import gemmi
import numpy as np
from scipy import sparse

from nonet.errors import InputError
from nonet.graph.edge_tables import EDGE_ROLES
from nonet.graph.edges import adjacency_from_edges, edges_of
from nonet.graph.files import TABLE_SUFFIXES, read_graph
from nonet.graph.non import Level
from nonet.io.atomic import PathLike
from nonet.io.headings import named_columns
from nonet.io.streams import format_suffix, read_bytes

_UNKNOWN = ord("X")
# As `nonet psn` names residues.
_RESIDUE = re.compile(r"([^:]*):(\w+):(-?\d+)(\D?)")


def contact_level(networks: Iterable[tuple[int, Any, str]]) -> Level:
    """Join each `(node, file or networkx graph, sequence)`, given in the order of the nodes.

    If any network's nodes are known to be residues, the level has `amino_acid` and `position`.
    """
    blocks, parents, letters, positions = [], [], [], []
    for node, source, sequence in networks:
        adjacency, amino_acid, position = _in_residue_order(*_edges(source), sequence)
        # A proteome has over a hundred million entries, so they wait in the smallest type.
        small = adjacency.indices.astype(np.min_scalar_type(len(position)))
        blocks.append((np.diff(adjacency.indptr), small))
        parents.append(np.full(len(position), node, np.int32))
        letters.append(amino_acid)
        positions.append(position.astype(np.int32))
    indptr = np.concatenate([[0], *(degrees for degrees, _ in blocks)]).cumsum()
    if indptr[-1] >= 2**31:
        raise InputError("The inner networks have more than a billion edges, the limit.")
    indices, start = np.empty(indptr[-1], np.int32), 0
    while blocks:
        degrees, small = blocks.pop(0)
        indices[indptr[start] : indptr[start + len(degrees)]] = small.astype(np.int32) + start
        start += len(degrees)
    parts = (np.ones(len(indices), bool), indices, indptr.astype(np.int32))
    attributes = {"amino_acid": np.concatenate(letters), "position": np.concatenate(positions)}
    are_residues = (attributes["amino_acid"] != _UNKNOWN).any()
    adjacency = sparse.csr_array(parts, shape=(start, start))
    return Level(adjacency, np.concatenate(parents), attributes if are_residues else {})


def _edges(source: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return the nodes' names or numbers, and pairs of indices into them."""
    if hasattr(source, "edges"):
        index = {node: at for at, node in enumerate(source)}
        pairs = [(index[u], index[v]) for u, v, w in source.edges(data="weight") if w != 0]
        return np.array(list(map(str, source)), str), np.array(pairs, int).reshape(-1, 2)
    numbers = _number_pairs(source)
    if numbers is None:
        network = read_graph(source, option="")
        return network.names, edges_of(network.adjacency)
    is_used = np.bincount(numbers) > 0
    return np.flatnonzero(is_used), (is_used.cumsum() - 1)[numbers].reshape(-1, 2)


def _number_pairs(path: PathLike) -> np.ndarray | None:
    """Read a file of nothing but two residue numbers a line, twenty times faster than any table."""
    if format_suffix(path) not in TABLE_SUFFIXES:
        return None
    content = read_bytes(path)
    heading, _, rest = content.partition(b"\n")
    content = rest if _is_heading(heading) else content
    marks = content.translate(None, b"0123456789")
    if marks[:1] not in (b"\t", b",", b" ") or marks != (marks[:1] + b"\n") * (len(marks) // 2):
        return None
    numbers = np.fromstring(content.replace(b",", b" "), np.int64, sep=" ")
    is_plain = len(numbers) == len(marks) and numbers.max() < 2**20
    # A first row of counts is left for the table reader to refuse.
    return numbers if is_plain and numbers[1] != len(numbers) // 2 - 1 else None


@lru_cache(16)
def _is_heading(line: bytes) -> bool:
    headings = re.split(r"[\t, ]", line.decode(errors="replace"))
    return len(headings) == 2 and named_columns(headings, EDGE_ROLES).keys() == {"source", "target"}


def _in_residue_order(
    names: np.ndarray, edges: np.ndarray, sequence: str
) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
    """Return the adjacency matrix, and each node's amino acid and position in the sequence."""
    letters = np.full(len(names), _UNKNOWN, np.uint8)
    if names.dtype.kind == "i" or all(re.fullmatch(r"-?\d{1,9}", name) for name in names):
        numbers = names.astype(int)
        order = np.argsort(numbers)
        position = numbers[order] - min(numbers.min(initial=1), 1)
        if len(names) and numbers.min() >= 0 and position[-1] < len(sequence):
            letters = np.frombuffer(sequence.encode(), np.uint8)[position]
    elif len(parts := [m.groups() for m in map(_RESIDUE.fullmatch, names) if m]) == len(names):
        chain, kind, number, insertion = np.array(parts).T
        order = np.lexsort((insertion, number.astype(int), chain))
        position = np.append(0, np.maximum(np.diff(number.astype(int)[order]), 1).cumsum())
        codes = (gemmi.find_tabulated_residue(name).one_letter_code for name in kind[order])
        letters = np.array([ord(code.upper().strip() or "X") for code in codes], np.uint8)
    else:
        order, position = np.argsort(names), np.arange(len(names))
    return adjacency_from_edges(np.argsort(order)[edges], len(names)), letters, position
