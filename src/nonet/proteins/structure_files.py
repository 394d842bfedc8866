"""Pick protein chains out of mmCIF and PDB files."""

import re
from dataclasses import dataclass
from functools import cache

import gemmi
import numpy as np

from nonet.errors import InputError
from nonet.io.atomic import PathLike
from nonet.io.streams import read_bytes
from nonet.proteins.chains import UNITS_PER_ANGSTROM, Chains
from nonet.proteins.molecules import BONDED, find_molecules, read_pdb

SUFFIXES = {".cif", ".mmcif", ".pdb", ".pdb1", ".ent", ".pqr"}
# The largest entries of the PDB are about half of this.
MAX_FILE_BYTES = 2**30
_MAX_COORDINATE = 100_000
# No protein has more residues than this in a cube of 4 Å.
_CUBE, _MOST_IN_CUBE = 4 * UNITS_PER_ANGSTROM, 12
_NOT_AMINO_ACID, _UNLISTED = 0, 1
_ALPHA = int.from_bytes(b"CA", "little")
_IS_HEAVY = np.isin(np.arange(256), [gemmi.Element(symbol).atomic_number for symbol in "CNOS"])


class NoProteinError(InputError):
    """A readable structure lacks the chain that was asked for, or the chain is not a protein."""

    def __init__(self, path: PathLike, cause: str) -> None:
        super().__init__(f"{path}: {cause}.")
        self.cause = cause


@dataclass(frozen=True)
class ProteinChain:
    """One chain's `atoms`, and each residue's name (`kinds`), number and insertion code."""

    name: str
    atoms: Chains
    kinds: np.ndarray
    numbers: np.ndarray
    insertions: np.ndarray

    @property
    def sequence(self) -> str:
        return self.atoms.amino_acid.tobytes().decode()

    def labels(self) -> np.ndarray:
        """Name the residues like `A:GLY:60B`."""
        prefixes = {kind: f"{self.name}:{_text(kind)}:" for kind in set(self.kinds.tolist())}
        rows = zip(self.kinds.tolist(), self.numbers.tolist(), strict=True)
        labels = [prefixes[kind] + str(number) for kind, number in rows]
        for at in np.flatnonzero(self.insertions != ord(" ")):
            labels[at] += chr(self.insertions[at])
        return np.array(labels)


class StructureFile:
    """An mmCIF or PDB file, plain or compressed, parsed once for any number of its chains."""

    def __init__(self, path: PathLike) -> None:
        self.path = path
        self._content = read_bytes(path, limit=MAX_FILE_BYTES).removeprefix(b"\xef\xbb\xbf")
        structure = self.parse()
        method = dict(structure.info).get("_exptl.method", "")
        self.is_experimental = bool(re.search("DIFFRACTION|NMR|MICROSCOPY|CRYSTALLOGRAPHY", method))
        polymers = (e for e in structure.entities if e.entity_type == gemmi.EntityType.Polymer)
        is_declared = structure.input_format != gemmi.CoorFormat.Pdb
        is_declared &= 0 < max((len(name) for e in polymers for name in e.subchains), default=0) < 8
        is_declared &= all(len(chain.name) < 8 for chain in structure[0])
        molecules = None if is_declared else find_molecules(structure[0], path)
        self._atoms = atoms = gemmi.FlatStructure(structure)
        if molecules is None:
            ids, is_polymer = _codes(atoms.chain_ids), atoms.entity_type == 1
            names = dict.fromkeys(ids[_changes(ids)].tolist())
            molecules = {_text(name): np.flatnonzero((ids == name) & is_polymer) for name in names}
        self._molecules = molecules
        self._places = atoms.resnums.astype(np.int64) << 8 | atoms.icodes

    @property
    def is_predicted(self) -> bool:
        """Whether the B-factors are a predictor's confidence.

        Files that do not say so give themselves away by one value for each residue, on its scale.
        """
        if self.is_experimental:
            return False
        if re.search(rb"(?im)plddt|^TITLE.*(alphafold|esmfold)|^PARENT ", self._content):
            return True
        values, starts = self._plddt(), _changes(self._atoms.resnums)
        is_by_residue = starts.mean() < 0.5 and not (_changes(values) & ~starts).any()
        low, high = values.min(), values.max()
        return bool(is_by_residue and 10 <= low < high and 50 <= high <= 100)

    def chains(self) -> list[ProteinChain]:
        """Return every protein chain, in the file's order."""
        return list(filter(None, (self._amino_acids(name, 0) for name in self._molecules)))

    def chain(self, name: str | None = None, *, min_plddt: float = 0) -> ProteinChain:
        """Return the amino acids of one chain, by author id; by default the first protein chain.

        Only the first model and conformer, and atoms of C, N, O and S, are kept. `min_plddt` is for
        predicted models, whose B-factors hold a confidence: residues below it are left out.
        """
        if name is not None and name not in self._molecules:
            raise NoProteinError(self.path, f"no chain {name}, only {', '.join(self._molecules)}")
        if name is None and min_plddt:
            name = self.chain().name
        for candidate in self._molecules if name is None else [name]:
            if found := self._amino_acids(candidate, min_plddt):
                return found
        wanted = f"residue with a pLDDT of {min_plddt:g} or more" if min_plddt else "protein"
        where = "the structure" if name is None else f"chain {name}"
        raise NoProteinError(self.path, f"{where} has no {wanted}")

    def parse(self) -> gemmi.Structure:
        """Return the first model, read anew."""
        try:
            if re.match(rb"(?i)\s*(#.*\s+)*data_", self._content):
                structure = gemmi.read_structure_string(
                    self._content, False, gemmi.CoorFormat.Mmcif
                )
            else:
                structure = read_pdb(self._content, self.path)
        except InputError:
            raise
        except (RuntimeError, ValueError, IndexError) as error:
            cause = re.sub(r"^\w+:(\d+)\S*", r"line \1:", " ".join(str(error).split()))
            message = f"{self.path}: damaged, or neither mmCIF nor PDB format ({cause})."
            raise InputError(message) from error
        del structure[1:]
        if not len(structure) or not structure[0].count_atom_sites():
            raise InputError(
                f"{self.path}: no atoms. Is it mmCIF or PDB, with all required columns?"
            )
        return structure

    def _plddt(self) -> np.ndarray:
        """The B-factors as confidences up to 100. ESMFold's scale ends at 1."""
        values = self._atoms.b_iso
        return values * (100 if values.max() <= 1 else 1)

    def _amino_acids(self, name: str, min_plddt: float) -> ProteinChain | None:
        atoms, rows = self._atoms, self._molecules[name]
        atom_names, kinds = _codes(atoms.atom_names), _codes(atoms.residue_names)
        places = self._places
        is_heavy = _IS_HEAVY[atoms.elements[rows]]
        # Without a column of elements, CA would be calcium and NE neon.
        is_heavy[~is_heavy] = list(map(_names_heavy_atom, atom_names[rows[~is_heavy]].tolist()))
        rows = rows[is_heavy]
        if atoms.altlocs[rows].any():
            rows = rows[_first_conformer(places[rows], kinds[rows], atom_names[rows])]
        is_alpha = atom_names[rows] == _ALPHA
        if not is_alpha.any():
            return None
        starts = np.flatnonzero(_changes(places[rows]))
        first, sizes = rows[starts], np.concatenate((starts[1:], [len(rows)])) - starts
        alphas = np.add.reduceat(is_alpha, starts, dtype=int)
        if alphas.max() > 1:
            raise InputError(
                f"{self.path}: chain `{name}` has residue {atoms.resnums[first[alphas.argmax()]]} "
                "twice. Give each molecule a chain id of its own."
            )
        letters = np.array(list(map(_letter, kinds[first].tolist())), np.uint8)
        # gemmi's list lacks most modified amino acids; those are known by their backbone.
        letters[(letters == _UNLISTED) & (alphas > 0)] = ord("X")
        keep = letters > _UNLISTED
        if min_plddt:
            rated = first.copy()
            rated[alphas > 0] = rows[is_alpha]
            least = 100 * min_plddt if min_plddt < 1 else min_plddt
            keep &= self._plddt()[rated].round(3) >= least
        if not keep.any():
            return None
        xyz = atoms.pos[rows[keep.repeat(sizes)]]
        first, sizes = first[keep], sizes[keep]
        if not np.abs(xyz).max() < _MAX_COORDINATE:
            raise InputError(f"{self.path}: an atom has a missing or impossible coordinate.")
        xyz = np.rint(UNITS_PER_ANGSTROM * xyz).astype(np.int32)
        leaders, numbers = xyz[sizes.cumsum() - sizes].astype(np.int64), atoms.resnums[first]
        cubes = np.sort(leaders // _CUBE @ [1, 2**20, 2**40])
        if (cubes[_MOST_IN_CUBE:] == cubes[:-_MOST_IN_CUBE]).any():
            raise InputError(f"{self.path}: residues of chain `{name}` lie on top of each other.")
        chain = Chains(
            node=np.zeros(1, np.int32),
            residues=np.array([len(first)], np.int32),
            atoms=sizes.astype(np.int32),
            amino_acid=letters[keep],
            position=_positions(leaders, numbers),
            xyz=xyz,
        )
        return ProteinChain(name, chain, kinds[first], numbers, atoms.icodes[first])


def _first_conformer(places: np.ndarray, kinds: np.ndarray, atoms: np.ndarray) -> np.ndarray:
    """Keep the first residue at each place in the chain, and its first atom of each name."""
    _, firsts, place = np.unique(places, return_index=True, return_inverse=True)
    leader = firsts[place]
    rows = np.flatnonzero(kinds == kinds[leader])
    names, name = np.unique(atoms[rows], return_inverse=True)
    rows = rows[np.unique(leader[rows] * len(names) + name, return_index=True)[1]]
    return rows[np.lexsort((rows, leader[rows]))]


def _codes(texts: object) -> np.ndarray:
    """gemmi's names of eight bytes as one number each, which compare faster."""
    return np.asarray(texts).view("<i8")[:, 0]


@cache
def _text(code: int) -> str:
    return code.to_bytes(8, "little", signed=True).rstrip(b"\0").decode(errors="replace")


def _changes(values: np.ndarray) -> np.ndarray:
    """Mark the first of each run of equal values."""
    return np.concatenate(([True], values[1:] != values[:-1]))


@cache
def _names_heavy_atom(name: int) -> bool:
    return bool(re.fullmatch(r"[CNO]([ABGDEZH]\d?)?|S[GD]|OXT|O[TC]?[12]", _text(name)))


@cache
def _letter(residue: int) -> int:
    known = gemmi.find_tabulated_residue(_text(residue))
    if not known.found():
        return _UNLISTED
    letter = known.one_letter_code.upper().strip() or "X"
    return ord(letter) if known.is_amino_acid() else _NOT_AMINO_ACID


def _positions(xyz: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """Count along the chain. Authors skip numbers freely, so a jump counts only at a real break."""
    bonded = (np.diff(xyz, axis=0) ** 2).sum(axis=1) <= (BONDED * UNITS_PER_ANGSTROM) ** 2
    counts = np.where(bonded, 1, np.maximum(np.diff(numbers), 1))
    return np.append(0, counts.cumsum()).astype(np.int32)
