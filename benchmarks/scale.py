"""Run a whole study on generated files of a user's own, at a multiple of the human data's size.

Scale 1 is 16,688 nodes, 543,600 edges, 2,320 inner networks of 282 nodes, and 30 labels. Larger
scales have more of each, but as many labels. Prints each target's time, then each job's.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd
from costs import NONET, command_costs

from nonet.graph.edges import edges_of
from nonet.io.tables import write_table
from nonet.synthetic.generator import generate
from nonet.synthetic.recipe import Recipe, Size

LABELS = 30


def write_files(folder, scale):
    rng = np.random.default_rng(0)
    nodes, edges, holders = (int(count * scale) for count in (16_690, 543_634, 2_320))
    made = generate(Recipe(regions=2, nodes=nodes, edges=edges, inner=(Size(1, 0),), across=50))
    names = made.non.names
    pairs = names[edges_of(made.non.top.adjacency)]
    write_table(pd.DataFrame(pairs, columns=["source", "target"]), folder / "edges.tsv")

    inner = generate(Recipe(regions=1, nodes=holders, edges=10 * holders, inner=(Size(282, 1840),)))
    chosen = rng.choice(len(names), inner.non.top.nodes, replace=False)
    contacts = edges_of(inner.non.inner.adjacency).reshape(len(chosen), -1, 2) % 282
    (folder / "inner").mkdir(exist_ok=True)
    for name, rows in zip(names[chosen], contacts, strict=True):
        (folder / f"inner/{name}.tsv").write_text("%d\t%d\n" * len(rows) % tuple(rows.flat))

    # A label favours one group of the top network.
    tables = []
    for label in range(LABELS):
        chance = np.where(made.groups[chosen] == label % 8, 0.1, 0.005)
        members = names[chosen[rng.random(len(chosen)) < chance]]
        tables.append(pd.DataFrame({"node": members, "label": f"term{label}"}))
    write_table(pd.concat(tables), folder / "labels.tsv")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write the files and the results")
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--cores", default="all")
    parser.add_argument("--approaches", nargs="+", help="by default, all that apply")
    arguments = parser.parse_args()
    folder = arguments.folder
    folder.mkdir(parents=True, exist_ok=True)
    write_files(folder, arguments.scale)
    config = {
        "name": "scale",
        "studies": ["own"],
        "own": {"edges": "edges.tsv", "labels": "labels.tsv", "structures": "inner"},
        "approaches": arguments.approaches,
        "protocols": ["strict"],
        "deep_protocols": ["strict"],
        "fair": {"folds": 2},
        "training": {"chunks": 1},
        "early_stopping": {"epochs": 5},  # The same number at every scale.
    }
    (folder / "study.json").write_text(json.dumps(config))

    for target in ("data", "all"):
        options = "--configfile", "study.json", "--cores", arguments.cores, "--", target
        costs = command_costs(*NONET, "run", *options, cwd=folder)
        print(f"{target:40} {costs.cpu_s:7.1f} CPU s", flush=True)
    records = folder / "results/scale/benchmarks"
    for path in sorted(records.rglob("*.tsv")):
        job = pd.read_csv(path, sep="\t").iloc[0]
        name = str(path.relative_to(records).with_suffix(""))
        print(f"{name:40} {job['s']:7.1f} s {job['max_rss'] / 1024:5.1f} GB")


if __name__ == "__main__":
    main()
