"""Time `nonet generate` at the paper's size, beside networkx. Target: under 10 s and 2 GB.

nonet's time is the whole command, with its start and its files. networkx makes a sample of the
inner networks in memory, and its time is scaled up to all 15,000.
"""

import argparse
import tempfile

import networkx as nx
from costs import NONET, command_costs, timed

from nonet.parallel import thread_count

SAMPLE = 200


def networkx_sample():
    for seed in range(SAMPLE // 2):
        nx.random_geometric_graph(200, 0.235, dim=3, seed=seed)  # About 800 edges.
        nx.barabasi_albert_graph(200, 4, seed=seed)


def nonet_costs(*options):
    with tempfile.TemporaryDirectory() as folder:
        return command_costs(*NONET, "generate", "-o", folder, *options)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=thread_count())
    threads = parser.parse_args().threads

    nonet_costs("--nodes", 200, "--edges", 200)  # Compiles the kernels, if need be.
    for across, rewire in [(5, 0), (95, 75)]:
        costs = nonet_costs("--across", across, "--rewire", rewire, "--threads", threads)
        print(f"nonet, {across}% across, {rewire}% rewired, {threads} thread(s): {costs}")
    seconds = timed(networkx_sample)[1].wall_s * 15_000 / SAMPLE
    print(f"networkx, inner networks alone, from a sample of {SAMPLE}: {seconds:.0f} s")


if __name__ == "__main__":
    main()
