"""Time orbit counting, beside ORCA if it is given.

Targets: 20 times ORCA's speed on the human network; 15,000 networks of 200 nodes and 800 edges in
under 1 s. ORCA's time is its own figure for counting, so it leaves out its reading and writing.
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from costs import timed

from nonet.graph.edges import edges_of
from nonet.graph.non import NetworkOfNetworks
from nonet.graphlets import count_orbits
from nonet.parallel import thread_count
from nonet.synthetic.generator import generate
from nonet.synthetic.recipe import Recipe, Size


def run_orca(program, adjacency):
    edges = edges_of(adjacency)
    with tempfile.TemporaryDirectory() as folder:
        graph, counts = Path(folder, "graph"), Path(folder, "counts")
        np.savetxt(graph, edges, "%d", header=f"{adjacency.shape[0]} {len(edges)}", comments="")
        command = [program.resolve(), "node", "4", graph, counts]
        printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        return float(re.search(r"total: ([\d.]+)", printed)[1]), np.loadtxt(counts, np.int64)


def compare(name, adjacency, options, orca):
    print(f"{name}: {adjacency.shape[0]:,} nodes, {adjacency.nnz // 2:,} edges")
    theirs, expected = run_orca(orca, adjacency) if orca else (None, None)
    if orca:
        print(f"  ORCA, 1 thread     {theirs:7.3f} s")
    for threads in sorted({1, options.threads}):
        times = []
        for _ in range(options.repeats):
            counts, costs = timed(count_orbits, adjacency, threads=threads)
            times.append(costs.wall_s)
        ours = np.median(times)
        if orca:
            np.testing.assert_array_equal(counts, expected)
        speed = f"  {theirs / ours:.0f}x, equal counts" if orca else ""
        print(f"  nonet, {threads} thread(s) {ours:7.3f} s{speed}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--network", type=Path, help="a dataset's network.npz, such as the human")
    parser.add_argument("--orca", type=Path, help="the ORCA program, built with -O2")
    parser.add_argument("--threads", type=int, default=thread_count())
    parser.add_argument("--repeats", type=int, default=3, help="the median is shown")
    options = parser.parse_args()

    paper = generate(Recipe()).non
    count_orbits(paper.top.adjacency)  # Compiles the kernels, or loads them.
    if options.network:
        top = NetworkOfNetworks.load(options.network).top.adjacency
        compare(str(options.network), top, options, options.orca)
    compare("15,000 small networks", paper.inner.adjacency, options, None)
    large = Recipe(("sf",), 1, 170_000, 5_400_000, (Size(1, 0),), across=0)
    compare(
        "Scale-free, ten times the human size", generate(large).non.top.adjacency, options, None
    )


if __name__ == "__main__":
    main()
