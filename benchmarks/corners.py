"""Score approaches on the four corners of the paper's Figure 3: one split, one grid point.

The default is the paper's size, for a GPU and several processes of about 4 GB each. On a laptop,
pass `--config config/synthetic.yaml`.
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

import torch
import yaml
from costs import timed

import nonet
from nonet.approaches.catalog import APPROACHES
from nonet.config.study import load_config

CORNERS = [(5, 0), (5, 75), (95, 0), (95, 75)]
PAPERS = [
    *("l1_gdvm", "l1_diffpool", "l2_gdv", "l2_sign", "l1_gdvm+l2_gdv"),
    *("l1_diffpool+l2_sign", "combined_gdvm", "gcn2", "gcn3"),
]
RATES = {"sign": 0.03, "diffpool": 0.01, "gcn": 0.03}


def score(config, corner, approach):
    amounts = dict(zip(("across", "rewire"), corner, strict=True))
    recipe = nonet.Recipe.from_plain(config["synthetic"] | amounts)
    data = nonet.generate(recipe, seed=config["seed"], threads=1).dataset(str(corner))
    data.config = config
    options = {"protocol": "paper", "threads": 1, "evaluation": {"splits": 1}}
    table, costs = timed(nonet.evaluate, data, approach, **options)
    found = table["value"].item()
    print(
        f"{corner} {approach}: {found:.3f}; with its features {costs}, "
        f"{torch.cuda.max_memory_allocated() / 1e9:.1f} GB of GPU",
        flush=True,
    )
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", type=Path, help="a study's config; by default, the defaults")
    parser.add_argument(
        "--approaches", nargs="+", default=PAPERS, choices=APPROACHES, metavar="NAME"
    )
    parser.add_argument("--epochs", type=int, default=30)
    parser.add_argument("--processes", type=int, default=1)
    arguments = parser.parse_args()
    config = load_config(yaml.safe_load(arguments.config.read_bytes()) if arguments.config else {})
    config["early_stopping"]["epochs"] = arguments.epochs
    for section, rate in RATES.items():
        config[section]["learning_rate"] = [rate]

    # A process for each run, so that its peak memory is its own.
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(arguments.processes, context, max_tasks_per_child=1) as pool:
        runs = {
            (approach, corner): pool.submit(score, config, corner, approach)
            for approach, corner in product(arguments.approaches, CORNERS)
        }
    print(f"\n{'across, rewire':20}", *(f"{a:>3}, {r:>2}" for a, r in CORNERS))
    for approach in arguments.approaches:
        print(f"{approach:20}", *(f"{runs[approach, c].result():7.3f}" for c in CORNERS))


if __name__ == "__main__":
    main()
