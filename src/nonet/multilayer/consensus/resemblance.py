"""First evidence for a pair, before any neighbour is matched: how alike its two nodes look."""

import numpy as np
from scipy.linalg import eigh

from nonet.multilayer.network import MultilayerNetwork
from nonet.multilayer.noise import rewired
from nonet.multilayer.profiles import neighbourhood_profiles

_NOISE = 0.1
_AXES = 24
_TAIL = 10


class Resemblance:
    """Neighbourhood profiles, weighed by how well they survive noise in the source."""

    def __init__(
        self,
        source: MultilayerNetwork,
        target: MultilayerNetwork,
        rng: np.random.Generator,
    ) -> None:
        copy = rewired(source, _NOISE, rng)
        clean, other, noisy = (
            profile - profile.mean(axis=0, dtype=float)
            for profile in neighbourhood_profiles([source.flat, target.flat, copy.flat])
        )
        signal, noise = _scatter(clean + noisy) / 4, _scatter(clean - noisy)
        noise += np.eye(len(noise)) * (0.01 * noise.diagonal().mean() + 1e-9)
        ratios, axes = eigh(signal, noise)
        # For Gaussian profiles, this makes the log likelihood ratio of a pair minus half its
        # squared distance, up to terms that one-to-one matching cancels.
        axes = (axes * np.sqrt(1 - 1 / (4 * ratios.clip(0.25))))[:, -_AXES:]
        self._source, self._target = (
            np.einsum("ik,kj->ij", profile, axes).astype(np.float32) for profile in (clean, other)
        )

    def log_odds(self, sources: np.ndarray | slice, targets: np.ndarray | slice) -> np.ndarray:
        first, second = self._source[sources], self._target[targets]
        distances = np.einsum("ik,kj->ij", -2 * first, second.T.copy())
        distances += (first**2).sum(axis=1)[:, None]
        distances += (second**2).sum(axis=1)
        # Heavy tails: real differences between networks are not the simulated ones.
        return np.log1p(distances.clip(0) / _TAIL) * np.float32(-_TAIL)


def _scatter(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ik->jk", rows, rows) / len(rows)  # Unlike BLAS, the same on any cores.
