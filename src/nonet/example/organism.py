"""An invented proteome, with functions planted in folds, in the interaction network, or in both.

A protein that a level says nothing about is drawn there like any negative: it is a coil, or it is
wired at random. Lengths and degrees follow one distribution for all proteins.
"""

from dataclasses import dataclass

import numpy as np

from nonet.example.folds import FOLDS, atoms_along
from nonet.seeds import generator

_LETTERS = np.array(list("ACDEFGHIKLMNPQRSTVWY"))
_MEMBERS, _NEGATIVES, _SPARE = 48, 66, 16
_FAMILY_SIZE, _MUTATED = 3, 0.2
# A module is a ring whose members interact at these distances. Odd ones make no triangles.
_WIRINGS = {"triangles": (1, 2, 3, 4), "squares": (1, 3, 5, 7)}
_LEAST_DEGREE = 10


@dataclass(frozen=True)
class Function:
    """With both a `fold` and a `wiring`, half of its proteins have one and half the other."""

    place: str
    fold: str | None = None
    wiring: str | None = None

    @property
    def title(self) -> str:
        signs = " or ".join(filter(None, (self.fold, self.wiring)))
        return f"simulated function planted {self.place}" + (f" ({signs})" if signs else "")

    def folded(self, members: np.ndarray) -> np.ndarray:
        return members[::2] if self.wiring else members

    def wired(self, members: np.ndarray) -> np.ndarray:
        return members[1::2] if self.fold else members


FUNCTIONS = (
    Function("at level 1", fold="helix bundle"),
    Function("at level 1", fold="sheet"),
    Function("at level 2", wiring="triangles"),
    Function("at level 2", wiring="squares"),
    Function("at both levels", fold="long helix", wiring="squares"),
    Function("at both levels", fold="solenoid", wiring="triangles"),
    Function("nowhere"),
)


@dataclass(frozen=True)
class Organism:
    """Proteins, by number. `members` lists those of each of FUNCTIONS; the `spare` have none.

    `family` has the first protein of each one's family.
    """

    sequences: list[str]
    atoms: list[np.ndarray]
    edges: np.ndarray
    members: list[np.ndarray]
    spare: np.ndarray
    family: np.ndarray


def simulate_organism(seed: int) -> Organism:
    rng = generator(seed, "organism")
    sizes = [_MEMBERS] * len(FUNCTIONS) + [_SPARE, _NEGATIVES]
    # Shuffled, so that a protein's number says nothing about it.
    *members, spare, _ = np.split(rng.permutation(sum(sizes)), np.cumsum(sizes)[:-1])
    folds = np.full(sum(sizes), "coil", object)
    modules: list[tuple[np.ndarray, tuple[int, ...]]] = []
    for function, proteins in zip(FUNCTIONS, members, strict=True):
        if function.fold:
            folds[function.folded(proteins)] = function.fold
        if function.wiring:
            modules.append((function.wired(proteins), _WIRINGS[function.wiring]))
    sequences, atoms, family = _families(folds, rng)
    edges = _interactions(len(folds), modules, rng)
    return Organism(sequences, atoms, edges, members, spare, family)


def _families(
    folds: np.ndarray, rng: np.random.Generator
) -> tuple[list[str], list[np.ndarray], np.ndarray]:
    """Give random groups of proteins with one fold a common ancestor's sequence and shape."""
    sequences, atoms = [""] * len(folds), [np.empty(0)] * len(folds)
    first = np.zeros(len(folds), int)
    for fold, shape in FOLDS.items():
        proteins = rng.permutation(np.flatnonzero(folds == fold))
        for family in np.array_split(proteins, len(proteins) // _FAMILY_SIZE):
            length = int(rng.integers(40, 71))
            ancestor, trace = rng.choice(_LETTERS, length), shape(length, rng)
            first[family] = family.min()
            for protein in family:
                changed = rng.random(length) < _MUTATED
                letters = np.where(changed, rng.choice(_LETTERS, length), ancestor)
                sequences[protein], atoms[protein] = "".join(letters), atoms_along(trace, rng)
    return sequences, atoms, first


def _interactions(
    proteins: int, modules: list[tuple[np.ndarray, tuple[int, ...]]], rng: np.random.Generator
) -> np.ndarray:
    """Wire the modules, then pair at random what is left of each protein's degree."""
    rings = [np.column_stack([ring, np.roll(ring, d)]) for ring, steps in modules for d in steps]
    inside = np.concatenate(rings)
    degree = _LEAST_DEGREE - 1 + rng.geometric(0.2, proteins)
    free = degree - np.bincount(inside.ravel(), minlength=proteins)
    ends = rng.permutation(np.repeat(np.arange(proteins), free))
    return rng.permutation(np.concatenate([inside, ends[: len(ends) // 2 * 2].reshape(-1, 2)]))
