"""A made-up helix, and the ways in which programs write it."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from Bio.SeqUtils import seq3

SEQUENCE = "MHCRDKEAGHLCWS"
PDB = "ATOM  {serial:>5} {padded:<4} {kind:<4}{chain:1}{number:>4}    {x:8.3f}{y:8.3f}{z:8.3f}  1.00{b:6.2f}      {segment:<4}{element:>2}"  # noqa: E501
# Each atom's radius, turn and rise from the residue's CA. NE, CD and HG are also elements' symbols.
_PLACES = {
    "N": (1.6, -27, -0.9), "CA": (2.3, 0, 0), "C": (1.7, 27, 1.0), "O": (2.0, 22, 2.2),
    "CB": (3.3, -18, -0.8), "CD": (4.7, -12, -1.2), "NE": (5.9, -20, -1.5), "HG": (6.8, 0, 1),
    "1HB": (4.0, -30, -2),
}  # fmt: skip


class Atom(NamedTuple):
    name: str
    kind: str
    chain: str
    number: int
    x: float
    y: float
    z: float
    b: float = 90
    segment: str = ""

    @property
    def element(self):
        return self.name.lstrip("1")[0]


def helix(sequence=SEQUENCE, chain="A", *, shift=0.0, first=1):
    atoms = []
    for n, letter in enumerate(sequence):
        for name, (radius, turn, rise) in _PLACES.items():
            angle = np.radians(100 * n + turn)
            xyz = np.round(
                [radius * np.cos(angle) + shift, radius * np.sin(angle), 1.5 * n + rise], 3
            )
            atoms.append(Atom(name, seq3(letter).upper(), chain, first + n, *xyz.tolist()))
    return atoms


def text(atoms, form=PDB, *, kinds=None, **changes):
    """One line an atom. `kinds` renames residues, and `changes` replace fields."""
    lines = []
    for serial, atom in enumerate(atoms, 1):
        fields = atom._asdict() | {"serial": serial, "element": atom.element}
        fields["padded"] = atom.name if atom.name[0].isdigit() else f" {atom.name}"
        fields["kind"] = (kinds or {}).get(atom.kind, atom.kind)
        lines.append(form.format(**fields | changes) + "\n")
    return "".join(lines)


def contacts(atoms):
    """The pairs of residues, counted from 0, with heavy atoms within 6 Å."""
    heavy = [atom for atom in atoms if atom.element != "H"]
    index = {number: n for n, number in enumerate(dict.fromkeys(atom.number for atom in heavy))}
    return {
        (index[a.number], index[b.number])
        for a, b in combinations(heavy, 2)
        if a.number != b.number and (a.x - b.x) ** 2 + (a.y - b.y) ** 2 + (a.z - b.z) ** 2 <= 36
    }
