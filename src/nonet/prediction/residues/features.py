"""What is known of each residue, as columns whose weighted sum ranks the residues of a site."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.ndimage import gaussian_filter1d
from scipy.sparse.csgraph import shortest_path
from scipy.special import entr

from nonet.proteins.search.scoring import AMINO_ACIDS

NUCLEIC_ACID_BINDING, METAL_BINDING = "GO:0003676", "GO:0046872"
GAP = b"-"
_CLASSES = {
    "aliphatic": "AILMV",
    "aromatic": "FWY",
    "acidic": "DE",
    "basic": "KR",
    "chelating": "CH",
    "polar": "NQST",
    "glycine": "G",
    "proline": "P",
}
# Added to a column's weight of homologues, so that a few of them say little.
_PSEUDOCOUNT = 0.3
_LONG_RANGE, _LANDMARKS = 8, 40

Columns = dict[str, np.ndarray]


@dataclass(frozen=True)
class Family:
    """Row i of `letters` is homologue i, laid under the protein, with GAP where nothing aligns."""

    letters: np.ndarray
    has_term: np.ndarray


@dataclass(frozen=True)
class Fold:
    """A chain's `contacts`, and the chain's residue at each position of the protein, or -1."""

    contacts: sparse.csr_array
    residues: np.ndarray


def residue_features(
    sequence: str,
    implied_terms: Collection[str],
    family: Family,
    fold: Fold | None,
    expected: np.ndarray | None,
) -> pd.DataFrame:
    """`expected` has a language model's probability of each amino acid at each position."""
    letters = np.frombuffer(sequence.encode("ascii", "replace"), "S1")
    kinds = {name: np.isin(letters, _as_letters(group)) * 1.0 for name, group in _CLASSES.items()}
    to_end = np.minimum(np.arange(len(letters)), np.arange(len(letters))[::-1])
    columns = {letter: letters == letter.encode() for letter in AMINO_ACIDS}
    columns["near an end"] = np.exp(-to_end / 15)
    for name in ("aromatic", "glycine", "proline"):
        columns[f"{name} region"] = gaussian_filter1d(kinds[name], 15)
    for name in ("acidic", "glycine"):
        columns[f"{name} neighbours"] = gaussian_filter1d(kinds[name], 3)

    weights = _sequence_weights(family.letters)
    columns["covered"], columns["conserved"], invariant = _conservation(
        letters, family.letters, weights
    )
    columns["covered in term"], columns["conserved in term"], _ = _conservation(
        letters, family.letters, weights * family.has_term
    )
    columns["conserved motif"] = gaussian_filter1d(columns["conserved"], 4)
    reactive = 1 - kinds["aliphatic"] - kinds["aromatic"] - kinds["proline"]
    columns["invariant reactive"] = invariant * reactive
    columns["conserved chelating"] = columns["conserved"] * kinds["chelating"]
    if NUCLEIC_ACID_BINDING in implied_terms:
        columns["basic, binding nucleic acid"] = kinds["basic"]
    if METAL_BINDING in implied_terms:
        columns["ligand, binding metal"] = kinds["chelating"] + kinds["acidic"]

    if expected is not None:
        columns |= _expectations(expected, kinds)
    if fold is not None and (fold.residues >= 0).any():
        shared = {"invariant": invariant, "invariant reactive": invariant * reactive}
        shared |= {name: kinds[name] for name in ("aliphatic", "basic", "glycine")}
        columns |= _place_in_fold(fold, shared, kinds)
    return pd.DataFrame(columns, dtype=np.float32)


def _as_letters(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(), "S1")


def _sequence_weights(rows: np.ndarray) -> np.ndarray:
    """Homologues that are over 80% identical share one vote, and those under 40% do not share."""
    aligned, weights = rows != GAP, np.ones(len(rows))
    for number, row in enumerate(rows):
        both = aligned & aligned[number]
        identity = ((rows == row) & both).sum(1) / np.maximum(both.sum(1), 20)
        weights[number] /= max(np.clip(identity / 0.4 - 1, 0, 1).sum(), 1)
    return weights


def _conservation(
    letters: np.ndarray, rows: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each position's share of the homologues; how much more often they keep its residue
    than they keep others; and the log of how rarely they change it. Distant ones count most."""
    aligned, same = rows != GAP, rows == letters
    identity = same.sum(1) / np.maximum(aligned.sum(1), 1)
    depth, distant = weights @ aligned, weights * (1 - identity)
    total = distant @ aligned + _PSEUDOCOUNT
    return (
        depth / (depth.max() + _PSEUDOCOUNT),
        distant @ (same - identity[:, None] * aligned) / total,
        np.log(total / (total - distant @ same)),
    )


def _expectations(expected: np.ndarray, kinds: Columns) -> Columns:
    doubt = entr(expected).sum(1)
    doubt -= doubt.mean()
    columns = {"doubt": doubt, "doubt, chelating": doubt * kinds["chelating"]}
    # What the model would allow in place of the residue that is there.
    for name in ("aliphatic", "aromatic", "basic", "glycine"):
        chance = expected[:, [AMINO_ACIDS.index(letter) for letter in _CLASSES[name]]].sum(1)
        columns[f"expected {name}"] = chance - kinds[name]
    return columns


def _place_in_fold(fold: Fold, shared: Columns, kinds: Columns) -> Columns:
    """Sizes are relative to the chain's mean, so that any definition of a contact will do.

    A pocket's walls have few direct contacts, but many residues two or three contacts away.
    """
    contacts, inside = fold.contacts.astype(np.float32), fold.residues >= 0
    size, degree = contacts.shape[0], contacts.sum(1)
    closed = contacts + sparse.eye_array(size, dtype=np.float32)
    average = sparse.diags_array(1 / (degree + 1)) @ closed
    first, second = contacts.nonzero()
    long_range = np.bincount(first, np.abs(first - second) > _LONG_RANGE, size)
    landmarks = np.linspace(0, size - 1, min(size, _LANDMARKS)).astype(int)
    steps = shortest_path(contacts, unweighted=True, indices=landmarks)
    usual = max(degree.mean(), 1)
    closeness = (1 / np.maximum(steps, 1)).mean(0)
    within_two = (closed @ closed).sign()
    two_away = within_two.sum(1) - degree
    three_away = (within_two @ closed).sign().sum(1) - within_two.sum(1) + 1
    clustering = ((contacts @ contacts) * contacts).sum(1) / np.maximum(degree * (degree - 1), 1)
    by_residue = {
        "burial": degree / usual,
        "partners' burial": contacts @ degree / usual**2,
        "two contacts away": two_away / two_away.mean(),
        "three contacts away": three_away / three_away.mean(),
        "two away for each contact": (growth := np.log(two_away / (degree + 1))),
        "two away for each contact, around": average @ growth,
        "three away for each contact": np.log(three_away / (degree + 1)),
        "clustering": clustering,
        "clustering around": average @ clustering,
        "closeness": closeness / closeness.mean(),
        "long-range contacts around": average @ (average @ long_range) / usual,
    }
    for name, values in shared.items():
        placed = np.zeros(size)
        placed[fold.residues[inside]] = values[inside] - values[inside].mean()
        by_residue[f"{name} around"] = near = average @ placed
        if name.startswith("invariant"):
            by_residue[f"{name} further around"] = average @ (average @ near)
    columns = {
        name: np.where(inside, (values - values.mean())[fold.residues], 0)
        for name, values in by_residue.items()
    }
    for name in ("aliphatic", "aromatic", "acidic"):
        columns[f"buried {name}"] = columns["burial"] * kinds[name]
    return columns | {"outside the structure": ~inside}
