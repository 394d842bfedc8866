"""Fit the weights of `nonet.multilayer.consensus.calibration` to simulated pairs of networks.

Each pair is two noisy samples of one network, generated or cut from a real one, that share
anything from none to all of their nodes. The yeast network of Collins et al., on which
`alignment.py` measures the calibration, is left out.
"""

import argparse
import logging
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from alignment import MODELS
from scipy import optimize, sparse, special
from scipy.spatial import distance

from nonet.multilayer import MultilayerNetwork, from_networkx, read_network
from nonet.multilayer.consensus import calibration
from nonet.multilayer.experiment.measures import calibration_error
from nonet.multilayer.experiment.samples import generated, subnetwork
from nonet.multilayer.methods import comparable, compare
from nonet.multilayer.noise import overlapping, rewired
from nonet.multilayer.reading.mnhd import read_mnhd
from nonet.multilayer.result import SURE

FILES = (
    "alignment/celegans/celegans_connectome_multiplex.edges",
    "alignment/cross-species/human.el.xz",
    "alignment/cross-species/yeast.el.xz",
    "benchmarks/bionic-yeast/Krogan-2006.txt.xz",
    "benchmarks/bionic-yeast/Hu-2007.txt.xz",
    "benchmarks/bionic-yeast/Costanzo-2016.txt.xz",
)
FACTS = ["trial", "overlap", "chance", "right"]


def complexes(nodes: int, rng: np.random.Generator) -> nx.Graph:
    """Overlapping near-cliques, as affinity purification finds them."""
    graph = nx.gnm_random_graph(nodes, nodes // 3, int(rng.integers(2**32)))
    for size in (2 + rng.pareto(1.6, nodes // 5) * 4).clip(max=min(70, nodes // 3)).astype(int):
        members, pull = rng.choice(nodes, size, replace=False), rng.beta(3, 0.5, size)
        joined = np.triu(rng.random((size, size)) < np.outer(pull, pull), 1)
        graph.add_edges_from(members[np.argwhere(joined)].tolist())
    return graph


def clouds(nodes: int, rng: np.random.Generator) -> nx.Graph:
    """Close points of scattered clouds: cliques of all sizes, with fringes and few links."""
    sizes = (1 + rng.pareto(1.2, nodes // 8 + 2)).clip(max=40)
    cloud = rng.choice(len(sizes), nodes, p=sizes / sizes.sum())
    centres = rng.random((len(sizes), 4)) * len(sizes) ** 0.25 * rng.uniform(1.2, 2.5)
    points = centres[cloud] + rng.normal(size=(nodes, 4)) * rng.uniform(0.1, 0.5, (nodes, 1))
    near = distance.pdist(points) * rng.lognormal(0, 0.15, nodes * (nodes - 1) // 2) < 0.75
    return nx.from_numpy_array(distance.squareform(near), edge_attr=None)


def clustered(whole: MultilayerNetwork) -> MultilayerNetwork:
    """Keep the edges that close many triangles, as scores of co-complex membership do."""
    graph = whole.flat.astype(bool).astype(float)
    closure = (graph @ graph * graph).tocoo()
    kept = closure.data > 0.2 * np.sqrt(whole.degrees[closure.row] * whole.degrees[closure.col])
    return from_networkx(nx.Graph(np.column_stack(closure.coords)[kept].tolist()))


def network(real: list[MultilayerNetwork], rng: np.random.Generator) -> MultilayerNetwork:
    nodes = int(rng.uniform(12, 120) if rng.random() < 0.35 else rng.uniform(120, 1400))
    kind = rng.random()
    if kind < 0.55:
        whole = real[rng.integers(len(real))]
        return subnetwork(whole, min(nodes // len(whole.layers), whole.sizes.min()), rng)
    if kind < 0.82:
        return from_networkx((complexes if kind < 0.63 else clouds)(nodes, rng))
    if kind < 0.85:
        return generated(min(nodes, 150) // 2, 2, 0.5, 0.4, 10, rng)
    return from_networkx(MODELS[rng.choice(list(MODELS))](nodes, int(rng.integers(2**32))))


def noisy_prior(truth: np.ndarray, targets: int, rng: np.random.Generator) -> sparse.csr_array:
    """Some nodes have a score for their partner, and most of those for a few other nodes too."""
    listed = np.flatnonzero(rng.random(len(truth)) < rng.uniform(0.1, 0.7))
    right, wrong = listed[truth[listed] >= 0], np.repeat(listed, rng.poisson(2, len(listed)))
    scores = np.append(rng.uniform(0.5, 1, len(right)), rng.uniform(0.1, 0.8, len(wrong)))
    pairs = np.append(right, wrong), np.append(truth[right], rng.integers(targets, size=len(wrong)))
    return sparse.csr_array((scores, pairs), (len(truth), targets))


def trial(real: list[MultilayerNetwork], seed: int) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    whole, noise = network(real, rng), rng.choice([0, 0, 0, 0.05, 0.1, 0.15, 0.25])
    overlap = rng.choice([0, 0, 0.4, 0.5, 0.5, 0.6, 2 / 3, 2 / 3, 0.75, 0.85, 0.95, 1])
    pair = overlapping(whole, rewired(whole, noise, rng) if noise else whole, overlap, rng)
    if min(side.sizes.min() for side in pair) < 5:
        return pd.DataFrame()
    source, target = comparable(pair[0], pair[1], seed)
    own, other = (pd.MultiIndex.from_arrays([n.layer_of, n.names]) for n in (source, target))
    truth = other.get_indexer(own)
    prior = noisy_prior(truth, len(target), rng) if overlap and rng.random() < 0.2 else None
    result = compare(source, target, "consensus", prior=prior, seed=seed, threads=1)
    if not hasattr(result, "signs"):  # Diverged networks and exact copies are not calibrated.
        return pd.DataFrame()
    match = result.match()
    rows = np.flatnonzero(match >= 0)
    facts = seed, overlap, result.score(rows, match[rows]), match[rows] == truth[rows]
    return pd.DataFrame(result.signs).iloc[rows].assign(**dict(zip(FACTS, facts, strict=True)))


def fit(table: pd.DataFrame) -> pd.Series:
    """Maximise the likelihood that a match is right with its `chance` times its reliability."""
    signs, chance = table.drop(columns=FACTS), table["chance"].clip(1e-3, 0.999).to_numpy()
    values, right = signs.to_numpy(), table["right"].to_numpy()
    # Matches of one pair of networks fail together.
    counts = table.groupby("trial")["right"].transform("size").to_numpy() ** -0.5

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        reliable = special.expit(values @ weights)
        p = chance * reliable
        slope = counts * (p - right) * (1 - reliable) / (1 - p)
        error = -counts @ np.log(np.where(right, p, 1 - p))
        return error + 0.05 * weights @ weights, slope @ values + 0.1 * weights

    return pd.Series(optimize.minimize(loss, np.zeros(values.shape[1]), jac=True).x, signs.columns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with alignment/ and benchmarks/")
    parser.add_argument("cache", type=Path, help="a folder that keeps the trials")
    parser.add_argument("--trials", type=int, default=240)
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    calibration.WEIGHTS = {"constant": 30.0}
    diseases = arguments.data / "alignment/mnhd/DSG_network_from_OMIM.csv"
    real = [read_network(arguments.data / name) for name in FILES]
    real += [clustered(whole) for whole in real[2:]]
    real += [read_mnhd(diseases), read_mnhd(diseases, multiplex=True)]
    arguments.cache.mkdir(parents=True, exist_ok=True)
    files = [arguments.cache / f"{seed}.parquet" for seed in range(arguments.trials)]
    for seed, path in enumerate(files):
        if not path.exists():
            trial(real, seed).to_parquet(path)
    table = pd.concat(filter(len, map(pd.read_parquet, files)), ignore_index=True)
    print("WEIGHTS =", fit(table).round(2).to_dict())

    confidence = table["chance"].copy()
    for fold in range(5):
        held = table["trial"] % 5 == fold
        confidence[held] *= special.expit(table[held].drop(columns=FACTS) @ fit(table[~held]))
    print("Cross-validated over pairs of networks:")
    for overlap, rows in table.assign(confidence=confidence).groupby("overlap"):
        sure = rows["right"][rows["confidence"] > SURE]
        error = calibration_error(rows["confidence"].to_numpy(), rows["right"].to_numpy())
        print(
            f"overlap {overlap:.2f}: {sure.sum()} of {len(sure)} sure are right, error {error:.3f}"
        )


if __name__ == "__main__":
    main()
