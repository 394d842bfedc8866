"""A user's structure file of the protein, and a copy of it that carries the weights."""

from pathlib import Path

import gemmi
import numpy as np
import pandas as pd

from nonet.errors import InputError
from nonet.io.atomic import PathLike, write_text
from nonet.proteins.chains import UNITS_PER_ANGSTROM
from nonet.proteins.search import search
from nonet.proteins.search.pairing import paired_positions
from nonet.proteins.structure_files import ProteinChain, StructureFile

# Copies of a protein in one file differ a little in what is resolved, and in no more than that.
_SAME_IDENTITY = 5


def matching_chains(file: StructureFile, sequence: str) -> list[ProteinChain]:
    """Return the chain that is most like `sequence`, and then its copies."""
    chains = file.chains()
    letters = [chain.sequence for chain in chains]
    hits = search([sequence], letters, e_value=1e-5, ranges=True, aligner="smith-waterman")
    if hits.empty:
        raise InputError(f"{file.path}: no chain resembles this protein.")
    copies = hits["identity"] >= hits["identity"][0] - _SAME_IDENTITY
    return [chains[number] for number in hits["target"][copies]]


def write_coloured(table: pd.DataFrame, source: PathLike, path: PathLike) -> None:
    """Copy `source` with 100 times the weight as the B-factor, and 0 outside the protein."""
    file, sequence = StructureFile(source), "".join(table["amino_acid"])
    # Atoms go by their place, since a file may lack chain ids or repeat its residue numbers.
    weight_at: dict[tuple[int, ...], float] = {}
    for chain in matching_chains(file, sequence):
        weights = np.append(table["weight"], 0)[paired_positions(chain.sequence, [sequence])[0]]
        atoms = map(tuple, chain.atoms.xyz.tolist())
        weight_at.update(zip(atoms, weights.repeat(chain.atoms.atoms), strict=True))
    structure = file.parse()
    for residue in (residue for chain in structure[0] for residue in chain):
        places = (tuple(round(UNITS_PER_ANGSTROM * x) for x in a.pos.tolist()) for a in residue)
        weight = max((weight_at.get(place, 0) for place in places), default=0)
        for atom in residue:
            atom.b_iso, atom.aniso = 100 * weight, gemmi.SMat33f(0, 0, 0, 0, 0, 0)
    if Path(path).suffix.lower() == ".cif":
        structure.setup_entities()
        write_text(structure.make_mmcif_document().as_string(), path)
    elif any(len(chain.name) > 1 for chain in structure[0]):
        raise InputError(f"{source} has chain ids too long for PDB format. Write a .cif file.")
    else:
        write_text(structure.make_pdb_string(), path)
