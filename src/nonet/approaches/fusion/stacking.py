"""The stacking model: a small network, shared by all terms, that turns opinions into log-odds.

Its linear part starts from equal trust in all experts, and never trusts one negatively. A penalty
holds it there, and the hidden layer at nothing, until there are labels enough to know better.
"""

from dataclasses import dataclass

import numpy as np

from nonet.approaches.fusion.experts import Inputs
from nonet.approaches.log_odds import chance_of, log_loss

# More hidden units learn single proteins by heart, and predict no better.
_HIDDEN, _STEPS = 2, 50
_PAIRS_IN_CACHE = 4096
# Where all nodes look alike, what the optimiser leaves over would otherwise rank the folds.
_NO_LIFT = 0.01


@dataclass(frozen=True)
class Examples:
    """`values` is `(inputs, pairs)`, and starts with the `opinions`.

    `offsets` is the log-odds of each pair's term before any expert speaks, plus what sampling did.
    """

    values: np.ndarray
    opinions: int
    targets: np.ndarray
    offsets: np.ndarray


@dataclass(frozen=True)
class Stacker:
    """`first` is `(1 + hidden, inputs + 1)`, with the linear part in row 0 and the biases last."""

    first: np.ndarray
    second: np.ndarray

    def lifts(self, inputs: Inputs) -> np.ndarray:
        """Return the `(terms, nodes)` rise in log-odds over each term's base rate."""
        count, terms, nodes = inputs.opinions.shape
        weights = np.split(self.first, np.cumsum([count, len(inputs.traits), len(inputs.sizes)]), 1)
        of_nodes = weights[1] @ inputs.traits + weights[3]
        of_terms = weights[2] @ inputs.sizes
        lifts = np.empty((terms, nodes), np.float32)
        step = max(_PAIRS_IN_CACHE // max(nodes, 1), 1)
        for some in (slice(start, start + step) for start in range(0, terms, step)):
            opinions = inputs.opinions[:, some]
            sums = (weights[0] @ opinions.reshape(count, -1)).reshape(-1, *opinions.shape[1:])
            sums += of_nodes[:, None]
            sums += of_terms[:, some, None]
            lifts[some] = sums[0] + np.tensordot(self.second, np.tanh(sums[1:], out=sums[1:]), 1)
        lifts[np.abs(lifts) < _NO_LIFT] = 0
        return lifts

    def shares(self, values: np.ndarray, opinions: int) -> np.ndarray:
        """Split what the first `opinions` of `(inputs, pairs)` values add to the lift, exactly.

        These are integrated gradients: along a line, a hidden unit's mean slope is its secant's.
        """
        first = self.first.astype(float)
        start = first[1:, opinions:-1] @ values[opinions:] + first[1:, -1:]
        rise = first[1:, :opinions] @ values[:opinions]
        moved = np.abs(rise) > 1e-9
        secant = (np.tanh(start + rise) - np.tanh(start)) / np.where(moved, rise, 1)
        slope = self.second[:, None] * np.where(moved, secant, 1 - np.tanh(start) ** 2)
        return values[:opinions] * (first[0, :opinions, None] + first[1:, :opinions].T @ slope)


def train(parts: list[Examples], penalty: float, rng: np.random.Generator) -> Stacker:
    """Minimise the summed log loss plus `penalty` times half the squared step from the start."""
    from scipy.optimize import minimize  # A fifth of a second that queries need not spend.

    values, targets, offsets = (
        np.hstack([getattr(part, name) for part in parts])
        for name in ("values", "targets", "offsets")
    )
    (width, count), opinions = values.shape, parts[0].opinions
    equal = np.where(np.arange(width) < opinions, 1 / opinions, 0)
    if not 0 < targets.sum() < count:
        return Stacker(np.r_[equal, 0][None].astype(np.float32), np.zeros(0, np.float32))
    # L-BFGS needs far fewer steps on centred inputs that are partly whitened. The linear part is
    # only scaled, so that its bounds stay simple.
    mean = values.mean(1)
    values = np.vstack([values - mean[:, None], np.ones(count, np.float32)])
    covariance = np.cov(values[:-1, :: 1 + count // 20_000]) + 1e-3 * np.eye(width)
    strengths, axes = np.linalg.eigh(covariance)
    whitening = np.eye(width + 1)
    whitening[:-1, :-1] = axes / np.sqrt(strengths + 0.3 * strengths.mean()) @ axes.T
    scales = np.r_[1 / np.sqrt(np.diag(covariance) + 0.1) / 3, 1]
    is_weight = np.r_[np.ones(width), 0]

    def unpacked(point: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        layer = point[:-_HIDDEN].reshape(1 + _HIDDEN, -1)
        first = np.vstack([layer[0] * scales, layer[1:] @ whitening], dtype=np.float32)
        return layer, first, point[-_HIDDEN:].astype(np.float32)

    def objective(point: np.ndarray) -> tuple[float, np.ndarray]:
        layer, first, second = unpacked(point)
        loss, of_first, of_second = _loss(first, second, values, targets, offsets)
        pulled = np.vstack([first[0] - np.r_[equal, 0], layer[1:]]) * is_weight
        of_layer = np.vstack(
            [
                (of_first[0] + penalty * pulled[0]) * scales,
                of_first[1:] @ whitening + penalty * pulled[1:],
            ]
        )
        loss += penalty / 2 * (np.square(pulled).sum() + second @ second)
        return loss / count, np.r_[of_layer.ravel(), of_second + penalty * second] / count

    bias = np.log(targets.sum() / np.exp(equal @ values[:-1] + offsets).sum())
    hidden = rng.normal(0, width**-0.5, _HIDDEN * (width + 1))
    start = np.r_[equal / scales[:-1], bias, hidden, rng.normal(0, 0.2, _HIDDEN)]
    bounds = [(0, None)] * opinions + [(None, None)] * (len(start) - opinions)
    options = {"maxiter": _STEPS, "maxcor": 20, "ftol": 1e-6}
    best = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    _, first, second = unpacked(best.x)
    first[:, -1] -= first[:, :-1] @ mean
    return Stacker(first, second)


def _loss(
    first: np.ndarray,
    second: np.ndarray,
    values: np.ndarray,
    targets: np.ndarray,
    offsets: np.ndarray,
) -> tuple[float, np.ndarray, np.ndarray]:
    """Return the summed log loss, and its gradients in `first` and `second`."""
    loss, of_first, of_second = 0.0, np.zeros(first.shape), np.zeros(second.shape)
    for start in range(0, len(targets), _PAIRS_IN_CACHE):
        some = slice(start, start + _PAIRS_IN_CACHE)
        # BLAS multiplies by so few rows twice as fast one by one.
        sums = np.array([row @ values[:, some] for row in first])
        hidden = np.tanh(sums[1:])
        log_odds = sums[0] + second @ hidden + offsets[some]
        loss += log_loss(log_odds, targets[some]).sum(dtype=float)
        sums[0] = error = chance_of(log_odds) - targets[some]
        of_second += hidden @ error
        np.multiply(1 - hidden * hidden, error, out=sums[1:])
        of_first += [values[:, some] @ row for row in sums]
    of_first[1:] *= second[:, None]
    return loss, of_first, of_second
