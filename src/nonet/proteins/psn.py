"""One structure file to one protein structure network (PSN)."""

import numpy as np
from scipy import sparse

from nonet.errors import InputError
from nonet.io.atomic import PathLike
from nonet.proteins.contacts import structure_networks
from nonet.proteins.structure_files import StructureFile


def structure_network(
    path: PathLike, chain: str | None = None, *, cutoff: float = 6.0, min_plddt: float = 0
) -> tuple[np.ndarray, sparse.csr_array]:
    """Return a chain's residues, named like `A:GLY:60B`, and the adjacency matrix of its contacts.

    `chain` is an author id; by default, the first protein chain. Residues are in contact if they
    have atoms of C, N, O or S within `cutoff` Å. `min_plddt` trims a predicted model.
    """
    return chain_network(StructureFile(path), chain, cutoff=cutoff, min_plddt=min_plddt)


def chain_network(
    file: StructureFile, chain: str | None, *, cutoff: float, min_plddt: float
) -> tuple[np.ndarray, sparse.csr_array]:
    """As `structure_network`, from a file that has been parsed."""
    if min_plddt and file.is_experimental:
        raise InputError(f"{file.path}: an experimental structure, whose B-factors are no pLDDT.")
    found = file.chain(chain, min_plddt=min_plddt)
    return found.labels(), structure_networks(found.atoms, cutoff=cutoff).adjacency
