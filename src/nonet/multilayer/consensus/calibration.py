"""How far the samples can be trusted, match by match.

Chains stick where two clusters merely look alike, and then all their samples agree on a wrong
match. So a confidence is the match's frequency times its reliability, a logistic function of the
signs below. `benchmarks/alignment_calibration.py` fits the weights to simulated pairs.
"""

import numpy as np
from scipy import special

from nonet.multilayer.consensus.chain import Chain
from nonet.multilayer.consensus.likelihood import overlap_likelihood

WEIGHTS = {
    "constant": -2.86,
    "log_nodes": 0.04,
    "is_frequent": 0.49,
    "lost": 0.48,
    "prior": 2.47,
    "degree": -0.29,
    "frequency": -3.22,
    "near_frequency": 1.82,
    "all_frequency": 2.67,
    "votes": 1.3,
    "near_votes": 0.06,
    "all_votes": 0.71,
    "taxed": 4.12,
    "near_taxed": -1.05,
    "all_taxed": -0.4,
    "heated": 0.29,
    "near_heated": 3.41,
    "all_heated": -0.74,
    "rare": -0.23,
    "near_rare": -0.33,
    "all_rare": 2.13,
    "matched": -2.01,
}
_LARGEST_FITTED = 1400


def reliability(signs: dict[str, np.ndarray]) -> np.ndarray:
    return special.expit(sum(weight * signs[name] for name, weight in WEIGHTS.items()))


def signs_of(chain: Chain, shares: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Describe each source node's match in `chain`, its neighbours', and the whole alignment.

    `shares` says which share of several sets of matchings holds a match, with lookalikes as one.
    """
    tally, matched, frequency = chain.tally(), chain.match >= 0, shares["frequency"]
    source, nodes = tally.graphs[0], len(matched)
    conserved = np.bincount(tally.entries[0], minlength=len(source.owners))
    kept = source.sums(conserved)
    rare = source.sums(conserved * (source.surprises > 3.2) * frequency[source.neighbours])
    signs = {
        "constant": 1,
        "log_nodes": np.log(min(nodes, _LARGEST_FITTED)),
        "is_frequent": frequency**8,
        "lost": (source.sums(source.among(matched)) - kept) / (source.network.degrees + 1),
        "prior": np.log1p(chain.prior_odds(chain.fit(overlap_likelihood).prior)),
        "degree": np.log1p(source.network.degrees),
    }
    for name, share in (shares | {"rare": np.log1p(rare)}).items():
        signs[name] = share
        signs[f"near_{name}"] = source.sums(conserved * share[source.neighbours]) / (kept + 1)
        signs[f"all_{name}"] = share.sum() / max(1, matched.sum())
    signs["matched"] = matched.sum() / min(map(len, tally.partners))
    return {name: np.broadcast_to(value, nodes).astype(float) for name, value in signs.items()}
