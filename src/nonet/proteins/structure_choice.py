"""The one chain that stands for each protein: the best that was mostly built, or else a model."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from nonet.io.ledger import Ledger
from nonet.proteins.chains import Chains
from nonet.proteins.structure_files import NoProteinError, StructureFile
from nonet.providers.cache import changed_on
from nonet.providers.structures import Stored, StructureStore

_COLUMNS = {
    "node": "int32",
    "accession": "str",
    "entry": "str",
    "chain": "str",
    "identity": "float64",
    "modelled": "float64",
    "origin": "str",
    "sha256": "str",
    "changed": "str",
}

# Some of `_COLUMNS`, and the `length` of the chain's whole sequence.
Choice = Mapping[Any, Any]


@dataclass(frozen=True)
class _Built:
    row: Choice
    atoms: Chains

    @property
    def residues(self) -> int:
        return len(self.atoms.atoms)


def choose_structures(
    choices: pd.DataFrame,
    nodes: pd.DataFrame,
    store: StructureStore,
    *,
    models_for_all: bool,
    min_modelled: float,
    min_plddt: float,
    ledger: Ledger,
) -> tuple[pd.DataFrame, Chains]:
    """Return a row of `_COLUMNS` and the atoms for each node that gets a structure, in order.

    A node's `choices` are tried in order, until one has coordinates for `min_modelled` of its
    sequence. Failing that, the node keeps whichever has most residues, its predicted model
    included. With `models_for_all`, proteins that have no chain at all get their model too.
    """
    ledger.remain("A reciprocal best hit", "proteins", choices["node"].nunique())
    best: dict[int, _Built] = {}
    settled: set[int] = set()

    def offer(tried: Sequence[Choice], results: Sequence[_Built | str], what: str) -> None:
        for choice, built in zip(tried, results, strict=True):
            node = choice["node"]
            if isinstance(built, str):
                ledger.drop(f"{what}: {built}", [_label(choice)])
            elif node not in best or built.residues > best[node].residues:
                if node in best:
                    reason = f"PDB chain: under {min_modelled:.0%} of it was built"
                    ledger.drop(reason, [_label(best[node].row)])
                best[node] = built
                if built.row["modelled"] >= min_modelled:
                    settled.add(node)

    for turn, rows in choices.groupby(choices.groupby("node").cumcount()):
        tried = rows[~rows["node"].isin(settled)].to_dict("records")
        offer(tried, _experimental(tried, store, expected=turn == 0), "PDB entry")

    if store.alphafold:
        mapped = nodes[["accession", "sequence"]].assign(node=range(len(nodes)), entry="")
        wanted = (mapped["accession"] != "") if models_for_all else mapped["node"].isin(best)
        tried = mapped[wanted & ~mapped["node"].isin(settled)].to_dict("records")
        offer(tried, _predicted(tried, store, min_plddt, models_for_all), "AlphaFold model")

    chosen = [best[node] for node in sorted(best)]
    ledger.remain("A structure network", "proteins", len(chosen))
    table = pd.DataFrame([built.row for built in chosen], columns=list(_COLUMNS)).astype(_COLUMNS)
    return table, Chains.join([built.atoms for built in chosen])


def _label(choice: Choice) -> str:
    return f"{choice['accession']} {choice['entry']}".strip()


def _experimental(
    choices: Sequence[Choice], store: StructureStore, *, expected: bool
) -> list[_Built | str]:
    """Read each entry once, however many proteins it holds."""
    by_entry: dict[str, list[Choice]] = {}
    for choice in choices:
        by_entry.setdefault(choice["entry"], []).append(choice)

    def read(entry: str) -> dict[int, _Built | str]:
        stored = store.entry(entry)
        structure = StructureFile(stored.path)
        return {c["node"]: _built(c, stored, structure, 0) for c in by_entry[entry]}

    found = store.each(sorted(by_entry), read, "PDB entries", expected=expected)
    results = ((choice["node"], found[choice["entry"]]) for choice in choices)
    return [result if isinstance(result, str) else result[node] for node, result in results]


def _predicted(
    proteins: Sequence[Choice], store: StructureStore, min_plddt: float, expected: bool
) -> list[_Built | str]:
    by_node = {protein["node"]: protein for protein in proteins}

    def read(node: int) -> _Built | str:
        protein = by_node[node]
        stored = store.model(protein["accession"], protein["sequence"])
        if isinstance(stored, str):
            return stored
        known = {"chain": "A", "length": len(protein["sequence"])}
        return _built({**protein, **known}, stored, StructureFile(stored.path), min_plddt)

    return list(store.each(list(by_node), read, "AlphaFold models", expected=expected).values())


def _built(
    choice: Choice, stored: Stored, structure: StructureFile, min_plddt: float
) -> _Built | str:
    try:
        atoms = structure.chain(choice["chain"], min_plddt=min_plddt).atoms
    except NoProteinError as error:
        return error.cause
    modelled = round(min(1, len(atoms.atoms) / choice["length"]), 3)
    row = {**asdict(stored), **choice, "entry": stored.entry, "modelled": modelled}
    row["changed"] = changed_on(stored.path)
    return _Built(row, replace(atoms, node=np.array([choice["node"]], np.int32)))
