"""Find the protein molecules of a structure file that does not declare its polymers.

Simulation packages and editors leave out chain ids, repeat them, end a chain at each missing loop,
and have names of their own for amino acids.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

import gemmi
import numpy as np

from nonet.errors import InputError
from nonet.io.atomic import PathLike

# Like atoms of two residues that a peptide bond joins are no further apart than this, in Å.
BONDED = 4.2
# CHARMM, AMBER and GROMACS name protonation states and disulfides.
_STATES = {"HIS": "HSD HSE HSP HID HIE HIP", "CYS": "CYX CYM", "ASP": "ASH", "GLU": "GLH"}
_PLAIN = {state: name for name, states in _STATES.items() for state in states.split()}
_PLAIN |= {"LYN": "LYS", "LSN": "LYS", "ARN": "ARG"}
_USUAL = "ALA|ARG|ASN|ASP|CYS|GLN|GLU|GLY|HIS|ILE|LEU|LYS|MET|PHE|PRO|SER|THR|TRP|TYR|VAL"
_AMINO_ACIDS = "|".join([_USUAL, *_PLAIN])
_ATOM = rb"(?m)^(ATOM.{13})"
_TERMINAL, _CAPS = {"OXT", "OT2", "OC2", "O2"}, {"NME", "NMA", "NHE", "NH2"}


@dataclass
class _Residue:
    residue: gemmi.Residue
    rows: range
    alpha: gemmi.Position
    is_bonded: bool
    follows: str  # "TER", "cap" or ""


def read_pdb(content: bytes, path: PathLike) -> gemmi.Structure:
    """Parse the first model, with a chain of its own for each stretch that ends in TER."""
    first = re.search(rb"(?m)^(ATOM|HETATM)", content)
    end = re.compile(rb"\n(ENDMDL|MODEL\b)").search(content, first.end() if first else 0)
    content = content[: end.start() + 1] if end else content
    for odd in re.finditer(rb"\n(?:ATOM  |HETATM)(?!.{28}\..{7}\..{7}\.).*", b"\n" + content):
        try:
            [float(odd[0][start : start + 8]) for start in (31, 39, 47)]
        except ValueError:
            line = content.count(b"\n", 0, odd.start()) + 1
            raise InputError(
                f"{path}, line {line}: the coordinates are not in PDB format's columns 31 to 54, "
                "as happens with a long chain name. Save the structure as mmCIF."
            ) from None
    # Names of four letters, such as HISE and NALA, reach into the column of two-letter chain ids.
    if not re.search(_ATOM + rb"(GLY|ALA|LEU)\S", content):
        names = f"(?:[NC]({_AMINO_ACIDS})|({_AMINO_ACIDS})\\w)".encode()
        content = re.sub(_ATOM + names, rb"\1\2\3 ", content)
    # gemmi would merge the residues of two molecules that share a chain id and their numbers.
    seen: set[bytes] = set()

    def parted(nitrogen: re.Match[bytes]) -> bytes:
        if restarts := nitrogen[1] in seen:
            seen.clear()
        seen.add(nitrogen[1])
        return b"TER\n" * restarts + nitrogen[0]

    content = re.sub(rb"(?m)^ATOM.{8}(?: N|N )   .{4}(.{6})", parted, content)
    # Modeller, like the PDB until 1996, has line numbers in the element's columns.
    width = 72 if re.search(rb"\nATOM.{68}[\d ]\w\w.[ \d]{3}\d", content) else 0
    return gemmi.read_pdb_string(content, max_line_length=width, split_chain_on_ter=True)


def find_molecules(model: gemmi.Model, path: PathLike) -> dict[str, np.ndarray]:
    """Return the numbers of each molecule's atoms, and give its amino acids their usual names.

    A molecule is named by its chain id. Several under one id go by their segments, or are numbered.
    """
    chains: dict[str, list[_Residue]] = {}
    stop, follows = 0, ""
    for chain in model:
        found, follows = chains.setdefault(chain.name, []), follows or "TER"
        chain.name = ""  # gemmi's arrays have no room for a long name.
        for residue in chain:
            stop += len(residue)
            residue.subchain = ""
            if residue.het_flag != "H":
                residue.name = _PLAIN.get(residue.name, residue.name)
            known = gemmi.find_tabulated_residue(residue.name)
            alpha = residue.find_atom("CA", "*")
            if residue.name in _CAPS:
                follows = "cap"
            elif known.is_amino_acid() or (alpha and not known.found()):
                place = (alpha or residue[0]).pos
                is_bonded = bool(found) and place.dist(found[-1].alpha) <= BONDED
                atoms = range(stop - len(residue), stop)
                found.append(_Residue(residue, atoms, place, is_bonded, follows))
                follows = ""
    molecules: dict[str, np.ndarray] = {}
    for name, residues in chains.items():
        parts = _split(_without_ligands(residues), path, has_id=bool(name))
        segments = [part[0].residue.segment for part in parts]
        by_segment = all(segments) and len(set(segments)) == len(parts) > bool(name)
        if not parts:
            molecules[name] = np.zeros(0, int)
        for number, part in enumerate(parts, 1):
            numbered = name if len(parts) == 1 else f"{name}{number}"
            rows = [row for each in part for row in each.rows]
            molecules[segments[number - 1] if by_segment else numbered] = np.array(rows)
    return molecules


def _without_ligands(residues: list[_Residue]) -> list[_Residue]:
    """An amino acid that is a ligand is a HETATM, after the chain and not bonded to it."""
    is_plain = [
        each.residue.het_flag != "H" and gemmi.find_tabulated_residue(each.residue.name).found()
        for each in residues
    ]
    if not any(is_plain):
        return residues if any(each.is_bonded for each in residues) else []
    stop = len(is_plain) - is_plain[::-1].index(True)
    while stop < len(residues) and residues[stop].is_bonded:
        stop += 1
    return residues[:stop]


def _split(residues: list[_Residue], path: PathLike, *, has_id: bool) -> list[list[_Residue]]:
    """Start a molecule at a break that is no missing loop."""
    parts, seen = [residues[:1]], set()
    for before, each in pairwise(residues):
        seen.add(str(before.residue.seqid))
        if not each.is_bonded:
            skips = each.residue.seqid.num > before.residue.seqid.num + 1  # type: ignore[operator]
            has_ended = any(atom.name in _TERMINAL for atom in before.residue)
            has_ended = each.follows == "cap" or (has_ended and not (skips and has_id))
            restarts = str(each.residue.seqid) in seen and not each.residue[0].has_altloc()
            if has_ended or restarts or each.residue.segment != before.residue.segment:
                parts.append([])
                seen.clear()
            elif each.follows == "TER" and not has_id and not skips:
                raise InputError(
                    f"{path}: the TER before residue {each.residue.seqid} may end a molecule or "
                    "mark a missing loop. Give each molecule a chain id."
                )
        parts[-1].append(each)
    return parts if residues else []
