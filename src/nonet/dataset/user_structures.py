"""Level 1 from a user's structure files or edge lists, each named after its node."""

import logging
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nonet.dataset.contact_maps import contact_level
from nonet.errors import InputError
from nonet.graph.files import TABLE_SUFFIXES
from nonet.graph.formats import GRAPH_FORMATS
from nonet.graph.non import Level, NetworkOfNetworks
from nonet.io.atomic import PathLike
from nonet.io.ledger import Ledger
from nonet.io.names import hint, listing
from nonet.io.streams import format_suffix
from nonet.proteins.chain_choice import chain_for
from nonet.proteins.chains import Chains
from nonet.proteins.contacts import structure_networks
from nonet.proteins.structure_files import SUFFIXES, NoProteinError, StructureFile
from nonet.proteins.structure_level import join_levels

# A folder, or each node's file or networkx graph.
Structures = PathLike | Mapping[str, Any]

_NETWORKS = {*TABLE_SUFFIXES, *GRAPH_FORMATS, ".sif"}
# How AlphaFold DB, ColabFold, AlphaFold, its server, Boltz and Chai name a model.
_MODEL_NAMES = (
    r"AF-(?P<name>.+)-F1-model_v\d+",
    r"(?P<name>.+?)_(?P<unrelaxed>un)?relaxed_rank_(?P<rank>\d+)_.*",
    r"(?:fold_)?(?P<name>.+)_model(?:_(?P<rank>\d+))?",
    r"(?:ranked|pred\.model_idx|pred\.rank)_(?P<rank>\d+)",
)
_FILES_PER_BATCH = 500


def with_structures(
    network: NetworkOfNetworks,
    nodes: pd.DataFrame,
    structures: Structures | None,
    ledger: Ledger,
    **options: Any,
) -> NetworkOfNetworks:
    """Return the part `non`. `options` are those of `inner_level`."""
    if structures is None:
        return network
    level = inner_level(structures, nodes, ledger, **options)
    return NetworkOfNetworks((level, network.top), network.names)


def inner_level(
    structures: Structures,
    nodes: pd.DataFrame,
    ledger: Ledger,
    *,
    cutoff: float = 6.0,
    min_plddt: float = 70.0,
    predicted: bool = False,
    chains: Mapping[str, str] | None = None,
) -> Level:
    """Return the inner networks of the rows of `nodes`, which are matched by name or accession.

    Models are trimmed at `min_plddt`: those that their name or content marks, and with `predicted`
    all files that name no experimental method. `chains` gives the chain id of some nodes.
    """
    names, sequences, chains = nodes["name"].tolist(), nodes["sequence"].tolist(), chains or {}
    rows = _rows_by_name(nodes)
    if isinstance(structures, Mapping):
        where, sources = "the inner networks", _given(structures, rows)
    else:
        where, sources = str(structures), _in_folder(structures, rows, ledger)
    if strays := chains.keys() - {names[node] for node in sources}:
        raise InputError(f"`own.chains` names nodes without a file: {listing(sorted(strays))}.")
    sources = dict(sorted(sources.items()))
    kinds = {_is_structure(source): names[node] for node, source in sources.items()}
    if len(kinds) > 1:
        raise InputError(
            f"{where}: {kinds[True]} has a structure and {kinds[False]} a network. Keep one kind."
        )
    if False in kinds:
        return contact_level((node, source, sequences[node]) for node, source in sources.items())
    levels, batch = [], []
    for node, path in sources.items():
        try:
            file = StructureFile(path)
            chain = chains.get(names[node])
            chain = chain_for(file, sequences[node], names[node]) if chain is None else chain
            is_model = predicted or _model_name(Path(path)) or file.is_predicted
            least = min_plddt if is_model and not file.is_experimental else 0
            atoms = file.chain(chain, min_plddt=least).atoms
        except NoProteinError as error:
            if names[node] in chains:
                raise
            logging.warning("%s %s gets no structure.", error, names[node])
            ledger.drop(error.cause, [names[node]])
            continue
        batch.append(replace(atoms, node=np.array([node], np.int32)))
        if len(batch) == _FILES_PER_BATCH:
            levels.append(structure_networks(Chains.join(batch), cutoff=cutoff))
            batch = []
    level = join_levels([*levels, structure_networks(Chains.join(batch), cutoff=cutoff)])
    if not level.nodes:
        raise InputError(f"{where}: no structure is usable; {next(iter(ledger.dropped))[0]}.")
    return level


def _is_structure(source: Any) -> bool:
    return isinstance(source, str | os.PathLike) and format_suffix(source) in SUFFIXES


def _rows_by_name(nodes: pd.DataFrame) -> dict[str, list[int]]:
    """A node's name comes before another's accession or symbol. Nodes may share an accession."""
    rows: dict[str, list[int]] = {}
    for column in ("symbol", "accession", "name"):
        rows |= {
            str(name): at.tolist() for name, at in nodes.groupby(column).indices.items() if name
        }
    return rows


def _given(structures: Mapping[str, Any], rows: dict[str, list[int]]) -> dict[int, Any]:
    if not structures:
        raise InputError("No node is given an inner network.")
    for name in map(str, structures):
        if name not in rows:
            raise InputError(f"{name} has an inner network but is not a node. {hint(name, rows)}")
    return {node: source for name, source in structures.items() for node in rows[str(name)]}


def _stem(path: Path) -> str:
    # macOS stores accents apart from their letters, and tables are read with them joined.
    name = unicodedata.normalize("NFC", path.name)
    return name[: name.lower().rindex(format_suffix(path))]


def _model_name(path: Path) -> dict[str, Any] | None:
    found = (re.fullmatch(pattern, _stem(path)) for pattern in _MODEL_NAMES)
    return next((match.groupdict() for match in found if match), None)


def _files_in(folder: PathLike) -> list[Path]:
    """The files of `folder` and its subfolders, sorted, without hidden ones."""
    if not Path(folder).is_dir():
        raise InputError(f"{folder}: not a folder. Give one that has a file for each node.")
    found = []
    for parent, folders, files in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in files if not name.startswith(".")]
    return sorted(found)


def _in_folder(folder: PathLike, rows: dict[str, list[int]], ledger: Ledger) -> dict[int, Path]:
    """Each node's file: one that has its name, or else a predictor's best model of it."""
    # AlphaFold 3 writes names in lower case, and ColabFold's notebook adds a hash of five digits.
    folded = {name.lower(): name for name in rows}
    folded = folded if len(folded) == len(rows) else {}
    offers: dict[int, list[tuple[tuple[int, ...], Path]]] = defaultdict(list)
    unknown = []
    for path in _files_in(folder):
        shown, name, rank = str(path.relative_to(folder)), _stem(path), (-2, 0, 0)
        if format_suffix(path) not in SUFFIXES | _NETWORKS:
            ledger.drop("not named like a structure file or an edge list", [shown])
            continue
        if name not in rows and _is_structure(path) and (model := _model_name(path)):
            name = model.get("name") or path.parent.name
            name = (
                name
                if name in rows
                else folded.get(re.sub("_[0-9a-f]{5}$", "", name).lower(), name)
            )
            is_pdb = format_suffix(path) == ".pdb"
            rank = (int(model.get("rank") or -1), bool(model.get("unrelaxed")), is_pdb)
        if name not in rows:
            unknown.append(name)
            ledger.drop("not a node of the network", [shown])
        for node in rows.get(name, []):
            offers[node].append((rank, path))
    if not offers:
        example = next(iter(rows))
        advice = f"The first is {unknown[0]}. {hint(unknown[0], rows)}" if unknown else ""
        raise InputError(
            f"{folder}: no file is named after a node of the network, "
            f"as in {example}.cif, {example}.pdb or {example}.tsv. {advice}".rstrip()
        )
    for (first, best), *others in map(sorted, offers.values()):
        if others and others[0][0] == first:
            raise InputError(
                f"{others[0][1]}: a second file for one node, beside {best}. Keep one."
            )
        ledger.drop("the node has a better file", (str(p.relative_to(folder)) for _, p in others))
    logging.info("%s: files for %d nodes; %d are of no node.", folder, len(offers), len(unknown))
    return {node: min(offered)[1] for node, offered in offers.items()}
