"""Train deep approaches on a few terms, and print the cost of a term and the mean test AUPR.

With `--config config/paper.yaml` this is the cost of the paper's whole grids. With `--longer 4`,
each approach is trained again with four times the patience and epochs, which should move its mean
AUPR by less than 0.03. A GPU is used if there is one.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
import yaml
from costs import timed

import nonet
from nonet.approaches.catalog import APPROACHES
from nonet.approaches.in_memory import InMemory
from nonet.benchmarking import settings_for
from nonet.evaluation.measures import average_precision
from nonet.evaluation.paper import paper

DEEP = ["l2_sign", "l1_diffpool", "l1_diffpool+l2_sign", "combined_gcm", "gcn2"]


def report(study, approach, cases, factor):
    stopping = {key: value * factor for key, value in study.config["early_stopping"].items()}
    problems, tests = zip(*cases, strict=True)
    outcomes, costs = timed(
        lambda: list(study.fit_score(approach, problems, early_stopping=stopping))
    )
    scale = study.config["evaluation"]["splits"] / len(problems)
    aupr = [average_precision(t.labels, o.scores) for t, o in zip(tests, outcomes, strict=True)]
    details = [outcome.details for outcome in outcomes]
    points, device = details[0]["grid_points"], details[0]["device"]
    print(
        f"{approach:20} patience {stopping['patience']}, {points} grid points, {device}: "
        f"{scale * costs.wall_s:.1f} s ({scale * costs.cpu_s:.1f} CPU s) a term, "
        f"{np.mean([d['epochs'] for d in details]) / points:.0f} epochs a point, "
        f"{sum(len(d['failed']) for d in details)} failed, AUPR {np.mean(aupr):.3f}",
        flush=True,
    )
    return costs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", help="a study's folder, such as results/human")
    parser.add_argument("--config", type=Path, help="a config to lay over the study's")
    parser.add_argument("--approaches", nargs="+", default=DEEP, choices=APPROACHES, metavar="NAME")
    parser.add_argument("--terms", type=int, default=5, help="spread evenly from small to large")
    parser.add_argument("--splits", type=int, help="train only the first so many of each term")
    parser.add_argument("--longer", type=int, metavar="FACTOR")
    arguments = parser.parse_args()
    data = nonet.Dataset.load(arguments.results)
    changes = yaml.safe_load(arguments.config.read_bytes()) if arguments.config else {}
    study = InMemory.of(data, settings_for(data, changes))
    problems, answers = paper(data, study.config)
    sizes = {problem.name: problem.train.labels.sum() for problem in problems}
    by_size = sorted(sizes, key=sizes.get)
    terms = [part[len(part) // 2] for part in np.array_split(by_size, arguments.terms)]
    cases = [
        (problem, test)
        for problem, test in zip(problems, answers.tests, strict=True)
        if problem.name in terms and problem.split < (arguments.splits or np.inf)
    ]
    for approach in arguments.approaches:
        study.inputs(APPROACHES[approach].needs)
        for factor in filter(None, (1, arguments.longer)):
            costs = report(study, approach, cases, factor)
    gpu = torch.cuda.max_memory_allocated() / 1e9
    print(f"Peak memory: {costs.peak_gb:.1f} GB, and {gpu:.1f} GB of GPU")


if __name__ == "__main__":
    main()
