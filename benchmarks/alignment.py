"""Accuracy, calibration, time and memory of `nonet align` and of peers, on the same shuffled pairs.

A case is NAME:NOISE, as in yeast:25. Names: yeast, multiplex, gene-disease, celegans (from --data);
random, geometric, small-world, scale-free (generated); or a network file. With --overlap, the two
networks are samples that have that share of their nodes in common; 0 makes them unrelated.
"""

import argparse
import shlex
import tempfile
from dataclasses import replace
from itertools import product
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from costs import NONET, command_costs

from nonet.graph.non import NetworkOfNetworks
from nonet.multilayer import MultilayerNetwork, from_networkx, read_network
from nonet.multilayer.consensus.symmetry import lookalikes
from nonet.multilayer.experiment.measures import calibration_error
from nonet.multilayer.network import Relation
from nonet.multilayer.noise import disguised, overlapping, rewired
from nonet.multilayer.reading.mnhd import read_mnhd
from nonet.multilayer.result import SURE

PUBLISHED = ("yeast", "multiplex", "gene-disease", "celegans")
MODELS = {
    "random": lambda n, seed: nx.gnm_random_graph(n, 5 * n, seed),
    "geometric": lambda n, seed: nx.random_geometric_graph(n, (2.5 / n) ** (1 / 3), 3, seed=seed),
    "small-world": lambda n, seed: nx.watts_strogatz_graph(n, 10, 0.1, seed),
    "scale-free": lambda n, seed: nx.barabasi_albert_graph(n, 3, seed),
}


def load(name: str, arguments: argparse.Namespace, seed: int) -> MultilayerNetwork:
    data = arguments.data
    if name in MODELS:
        return from_networkx(MODELS[name](arguments.nodes, seed))
    if name in ("multiplex", "gene-disease"):
        return read_mnhd(data / "mnhd/DSG_network_from_OMIM.csv", multiplex=name == "multiplex")
    if name == "celegans":
        return read_network(data / "celegans/celegans_connectome_multiplex.edges")
    if name.endswith(".npz"):
        graph = NetworkOfNetworks.load(name).levels[-1].adjacency
        nodes = np.arange(graph.shape[0])
        return MultilayerNetwork(
            nodes.astype(str), ("all",), 0 * nodes, {Relation("1", 0, 0): graph}
        )
    return read_network(data / "yeast/syeast0.el" if name == "yeast" else name)


def write(network: MultilayerNetwork, path: Path, rng: np.random.Generator) -> None:
    """Write shuffled lines. An interlayer edge lists the earlier layer first."""
    tables = [
        pd.DataFrame(network.names[edges], columns=["source", "target"]).assign(layer=relation.name)
        for relation, edges in network.edges().items()
    ]
    pd.concat(tables).sample(frac=1, random_state=rng).to_csv(path, sep="\t", index=False)


def score(output: Path, truth: dict[str, str]) -> dict[str, float]:
    table = pd.read_csv(output, sep="\t", dtype={"source": str, "target": str})
    right = (table["source"].map(truth) == table["target"]).to_numpy()
    scores = {"shared": len(truth), "rows": len(right), "correct": right.sum() / max(1, len(truth))}
    if "confidence" in table and len(table):
        sure = right[table["confidence"] > SURE]
        scores |= {"sure": len(sure), "sure_right": sure.sum(), "least_sure_right": sure.sum()}
        error = calibration_error(table["confidence"].to_numpy(), right)
        scores |= {"calibration": error, "worst_calibration": error}
    return scores


def trial(
    case: str, overlap: float, seed: int, arguments: argparse.Namespace, folder: Path
) -> list[dict]:
    name, _, noise = case.rpartition(":")
    rng = np.random.default_rng(seed)
    source = load(name, arguments, seed)
    if name == "yeast":
        level = f"{int(noise):02d}" if int(noise) else "0"
        copy = read_network(arguments.data / f"yeast/syeast{level}.el")
    else:
        copy = rewired(source, int(noise) / 100, rng, anywhere=arguments.anywhere)
    names = np.array([f"s{i}" for i in range(len(source))], object)
    source, copy = replace(source, names=names), replace(copy, names=names)
    if overlap < 1:
        source, copy = overlapping(source, copy, overlap, rng)
    target, moved = disguised(copy, rng)
    shared = pd.Index(copy.names).isin(source.names)
    truth = dict(zip(copy.names[shared], target.names[moved][shared], strict=True))
    files = {key: folder / f"{key}.tsv" for key in ("source", "target", "output")}
    write(source, files["source"], rng)
    write(target, files["target"], rng)
    ours = shlex.join([*NONET, "align"]) + " {source} {target} -o {output}"
    commands = {m: f"{ours} --method {m} {arguments.options}" for m in arguments.methods}
    commands |= dict(peer.split("=", 1) for peer in arguments.peer)
    ceiling = (lookalikes(source).max() + 1) / len(source)
    return [
        {"case": case, "overlap": overlap, "method": method, "ceiling": ceiling}
        | command_costs(*(word.format(**files) for word in shlex.split(command)))._asdict()
        | score(files["output"], truth)
        for method, command in commands.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=["scale-free:10", "geometric:10"])
    parser.add_argument("--data", type=Path, help="a folder with yeast/, mnhd/ and celegans/")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--overlap", type=float, nargs="+", default=[1])
    parser.add_argument("--nodes", type=int, default=1000, help="of generated networks")
    parser.add_argument(
        "--anywhere", action="store_true", help="add edges outside a layer's nodes too"
    )
    parser.add_argument("--methods", nargs="*", default=["consensus"])
    parser.add_argument("--options", default="", help="more options for nonet align")
    parser.add_argument(
        "--peer",
        action="append",
        default=[],
        help="NAME=COMMAND, which reads {source} and {target} (TSV: source target layer) and "
        "writes {output} (TSV: source target)",
    )
    arguments = parser.parse_args()
    if not arguments.data and any(case.rpartition(":")[0] in PUBLISHED for case in arguments.cases):
        parser.error("a published network needs --data")
    with tempfile.TemporaryDirectory() as folder:
        for case, overlap in product(arguments.cases, arguments.overlap):
            seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
            rows = [
                r for seed in seeds for r in trial(case, overlap, seed, arguments, Path(folder))
            ]
            groups = pd.DataFrame(rows).groupby(["case", "overlap", "method"], sort=False)
            extremes = {"least_sure_right": "min", "worst_calibration": "max"}
            how = {name: extremes.get(name, "mean") for name in groups.mean()}
            print(groups.agg(how).round(3).to_string(), flush=True)


if __name__ == "__main__":
    main()
