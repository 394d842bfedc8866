"""Structure file to structure network on one core: nonet against Biopython."""

import argparse
from pathlib import Path

import numpy as np
from Bio.PDB import MMCIFParser, NeighborSearch, PDBParser, is_aa
from costs import timed
from xopen import xopen

from nonet.proteins.psn import structure_network


def biopython_contacts(path: Path, chain: str) -> int:
    parser = PDBParser if ".pdb" in path.suffixes else MMCIFParser
    with xopen(path, threads=0) as text:
        residues = parser(QUIET=True).get_structure("", text)[0][chain]
    atoms = [a for r in residues if is_aa(r) for a in r if a.element in ("C", "N", "O", "S")]
    return len(NeighborSearch(atoms).search_all(6.0, level="R"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="mmCIF or PDB files of proteins")
    parser.add_argument("--files", type=int, default=150, help="how many to draw from it")
    arguments = parser.parse_args()
    found = sorted(p for p in arguments.folder.iterdir() if {".cif", ".pdb"} & set(p.suffixes))
    files = [found[i] for i in np.random.default_rng(0).permutation(len(found))[: arguments.files]]

    structure_network(files[0])  # Loads the kernel.
    networks, ours = timed(list, map(structure_network, files))
    chains = [residues[0].partition(":")[0] for residues, _ in networks]
    contacts, theirs = timed(list, map(biopython_contacts, files, chains))

    same = np.equal(contacts, [adjacency.nnz // 2 for _, adjacency in networks]).sum()
    print(f"{len(files)} files; the numbers of contacts agree for {same}")
    for name, costs in {"nonet": ours, "Biopython": theirs}.items():
        print(f"{name:10} {1000 * costs.cpu_s / len(files):8.2f} ms a file")
    print(f"Biopython takes {theirs.cpu_s / ours.cpu_s:.0f} times as long")


if __name__ == "__main__":
    main()
