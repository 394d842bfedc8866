"""pyMulSim's experiment: networks against noisy copies whose names and order are shuffled."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from nonet.io.atomic import PathLike
from nonet.multilayer.conservation import conservation
from nonet.multilayer.experiment.measures import classification, significance
from nonet.multilayer.experiment.samples import generated, subnetwork
from nonet.multilayer.methods import compare
from nonet.multilayer.network import MultilayerNetwork
from nonet.multilayer.noise import disguised, rewired
from nonet.multilayer.reading.mnhd import read_mnhd
from nonet.seeds import derive_seed, generator


def run_experiment(
    method: str,
    *,
    mnhd: PathLike | None,
    networks: int,
    noise: Sequence[int],
    threshold: float,
    n: int,
    m: int,
    p: float,
    q: float,
    z: float,
    seed: int,
) -> dict[str, pd.DataFrame]:
    """Return the tables `correctness`, `classification` and `tests`; all methods get one sample."""
    whole = read_mnhd(mnhd) if mnhd else None
    correctness, judged = [], []
    for number in range(1, networks + 1):
        rng = generator(seed, "alignment", number)
        network = subnetwork(whole, n, rng) if whole else generated(n, m, p, q, z, rng)
        for percent in sorted(set(noise)):
            trial = derive_seed(seed, "alignment", number, percent)
            scores, pairs = _trial(network, percent / 100, method, trial)
            correctness.append({"method": method, "network": number, "noise": percent} | scores)
            judged.append(pairs.assign(noise=percent))
    pairs = pd.concat(judged)
    pairs["threshold"] = pairs["similarity"] >= threshold

    measures, tests = [], []
    for level, group in [("all", pairs), *pairs.groupby("noise")]:
        for rule in ("threshold", "top"):
            key = {"method": method, "noise": str(level), "rule": rule}
            columns = [group[name].to_numpy() for name in ("similarity", rule, "truth")]
            spread = {"mean": columns[0].mean(), "sd": columns[0].std(ddof=1)}
            measures.append(key | classification(*columns) | spread)
            for test, (estimate, statistic, chance) in significance(*columns).items():
                tests.append(
                    key | {"test": test, "estimate": estimate, "statistic": statistic, "p": chance}
                )
    tables = {"correctness": correctness, "classification": measures, "tests": tests}
    return {name: pd.DataFrame(rows) for name, rows in tables.items()}


def _trial(
    network: MultilayerNetwork, noise: float, method: str, seed: int
) -> tuple[dict[str, float], pd.DataFrame]:
    """Return the alignment's correctness, and a row for each pair of nodes within a layer."""
    rng = generator(seed, "noise")
    source = network.select(network.random_order(rng))
    target, truth = disguised(rewired(source, noise, rng), rng)
    comparison = compare(source, target, method, seed=seed, threads=1)
    match = comparison.match(complete=True)
    layers = []
    for own, other in zip(source.spans, target.spans, strict=True):
        values = comparison.similarity(own, other)
        columns = np.arange(other.start, other.stop)
        is_top = columns == other.start + values.argmax(axis=1, keepdims=True)
        layer = {"similarity": values, "top": is_top, "truth": columns == truth[own, None]}
        layers.append(pd.DataFrame({name: table.ravel() for name, table in layer.items()}))
    scores = {
        "node_correctness": float(np.mean(match == truth)),
        "edge_correctness": conservation(source, target, match)["edge_correctness"],
    }
    return scores, pd.concat(layers)
