"""Time and memory of all GIN similarities of two networks: nonet against pyMulSim."""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
from costs import NONET, command_costs

from nonet.multilayer import MultilayerNetwork
from nonet.multilayer.experiment.samples import generated

PYMULSIM = """
import sys
sys.path.insert(0, sys.argv[1])
from pymulsim.PyMulSim import PyMulSim
PyMulSim().compute_similarities_from_file(sys.argv[2], sys.argv[3], [1, 2], [3])
"""


def write(network: MultilayerNetwork, path: Path) -> str:
    with path.open("w") as file:
        for relation, edges in network.edges().items():
            layer = relation.name if relation.first == relation.second else 3
            file.writelines(f"{u} {v} {{'layer': {layer}}}\n" for u, v in network.names[edges])
    return str(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pymulsim", help="a checkout of pyMulSim")
    parser.add_argument("--nodes", type=int, default=1000, help="in two layers together")
    arguments = parser.parse_args()
    rng = np.random.default_rng(0)
    source = generated(arguments.nodes // 2, 2, 0.5, 0.4, 10, rng)
    with tempfile.TemporaryDirectory() as folder:
        # pyMulSim fails unless both networks have equal numbers of nodes in every part.
        files = [write(source, Path(folder, "network.txt"))] * 2
        options = ["--method", "gin", "--all", "-o", f"{folder}/out.tsv"]
        print("nonet:", command_costs(*NONET, "similarity", *files, *options))
        if checkout := arguments.pymulsim:
            print("pyMulSim:", command_costs(sys.executable, "-c", PYMULSIM, checkout, *files))


if __name__ == "__main__":
    main()
