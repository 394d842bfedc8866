"""Toy folds: idealised shapes whose contact networks differ as those of real folds do."""

from collections.abc import Callable

import numpy as np

ATOMS = ("N", "CA", "C", "O", "CB")
_STEP = 3.8  # Å between the alpha carbons of consecutive residues.


def _spiral(length: int, radius: float, per_turn: float, rise: float) -> np.ndarray:
    index = np.arange(length)
    angle = 2 * np.pi * index / per_turn
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle), rise * index])


def _rod(length: int, rng: np.random.Generator) -> np.ndarray:
    return _spiral(length, 2.3, 3.6, 1.5)


def _solenoid(length: int, rng: np.random.Generator) -> np.ndarray:
    per_turn = rng.uniform(13, 16)
    return _spiral(length, 3.4 * per_turn / (2 * np.pi), per_turn, 4.8 / per_turn)


def _bundle(length: int, rng: np.random.Generator) -> np.ndarray:
    side = rng.uniform(8.5, 9.5)
    corners = side * np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])
    helix = _rod(-(-length // 4), rng)
    return np.concatenate([helix[:: (-1) ** i] + at for i, at in enumerate(corners)])[:length]


def _sheet(length: int, rng: np.random.Generator) -> np.ndarray:
    width = int(rng.integers(7, 11))
    strand, place = np.divmod(np.arange(length), width)
    place = np.where(strand % 2, width - 1 - place, place)
    return np.column_stack([3.3 * place, 4.8 * strand, 1.9 * (place % 2)])


def _coil(length: int, rng: np.random.Generator) -> np.ndarray:
    """A self-avoiding walk, drawn towards its start."""
    trace = np.zeros((length, 3))
    for i in range(1, length):
        options = trace[i - 1] + _STEP * _unit(rng.normal(size=(12, 3)))
        room = np.linalg.norm(options[:, None] - trace[: i - 1], axis=2).min(axis=1, initial=9)
        trace[i] = options[np.argmin(np.linalg.norm(options, axis=1) + 20 * (6 - room).clip(0))]
    return trace


FOLDS: dict[str, Callable[[int, np.random.Generator], np.ndarray]] = {
    "helix bundle": _bundle,
    "sheet": _sheet,
    "long helix": _rod,
    "solenoid": _solenoid,
    "coil": _coil,
}


def atoms_along(trace: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return `(residues, ATOMS, 3)` coordinates around a shaken copy of a fold's alpha carbons."""
    alpha = trace + rng.normal(scale=0.35, size=trace.shape)
    ahead = _unit(np.gradient(alpha, axis=0))
    outward = -_unit(np.gradient(ahead, axis=0))
    carbon = alpha + 1.3 * ahead
    oxygen = carbon + 1.2 * _unit(np.cross(ahead, outward))
    return np.stack([alpha - 1.3 * ahead, alpha, carbon, oxygen, alpha + 1.5 * outward], axis=1)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
