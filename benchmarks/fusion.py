"""Fusion under `strict`, from a finished study: on the held-out clusters, and with parts removed.

`held-out` reads the study's scores. Each variant of `ablation` trains five folds, which takes
about half a minute on the human study. `few-labels` gives fusion and the baselines only the
annotations of proteins with a structure.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from nonet.approaches.fusion.model import fit_score
from nonet.evaluation.fair.answers import Answers
from nonet.evaluation.fair.scores import interval_table
from nonet.jobs.inputs import load_inputs

from nonet.approaches.fusion.experts import NETWORK, SEQUENCE, STRUCTURE, VIEWS
from nonet.approaches.in_memory import InMemory
from nonet.approaches.problem import load_problems
from nonet.evaluation.folds import group_hashes, homology_clusters
from nonet.evaluation.problem import Labelled
from nonet.graph.annotations import all_labels, only_rows
from nonet.graph.hierarchy import Hierarchy
from nonet.graph.non import NetworkOfNetworks
from nonet.io.arrays import load_arrays
from nonet.jobs.training import seeded_chunk
from nonet.seeds import derive_seed, generator

SOURCES = {
    "network": {NETWORK},
    "structure": {STRUCTURE},
    "sequence": {SEQUENCE},
    "network+structure": {NETWORK, STRUCTURE},
    "network+sequence": {NETWORK, SEQUENCE},
}
VARIANTS = [*SOURCES, "no-other-terms", "shuffled"]


def held_out_nodes(dataset):
    """The fifth of the homology clusters that was set aside before fusion was designed."""
    clusters = homology_clusters(load_arrays(dataset / "features/sequence_hits.npz"), 0.1)
    names = NetworkOfNetworks.load(dataset / "network.npz").names
    hashes = group_hashes(names, clusters, 0, "held out")
    return np.array([derive_seed(int(value), "fifth") % 5 == 0 for value in hashes])[clusters]


def merged(answers, scores, keep):
    """Rank the `keep` nodes of all folds together: small folds would inflate AUPR."""
    nodes = np.concatenate([split.nodes for split in answers.splits])
    labels = np.vstack([split.labels for split in answers.splits])
    kept = keep[nodes]
    whole = replace(answers, splits=[Labelled(nodes[kept], labels[kept])])
    return whole, {name: [np.vstack(arrays)[kept]] for name, arrays in scores.items()}


def variant_scores(variant, dataset, problems):
    views = load_arrays(dataset / "features/fusion_views.npz")
    hierarchy = Hierarchy.load(dataset / "hierarchy.npz")
    if variant in SOURCES:
        views = {name: views[name] for name in views if set(VIEWS[name][0]) <= SOURCES[variant]}
    elif variant == "no-other-terms":
        problems = [without_other_terms(problem, hierarchy) for problem in problems]
    else:
        problems = list(map(with_shuffled_labels, problems))
    outcomes = fit_score({"fusion_views": views, "hierarchy": hierarchy}, problems)
    return [outcome.scores for outcome in outcomes]


def without_other_terms(problem, hierarchy):
    train, validation = all_labels(problem, hierarchy)
    return replace(problem, train=train, validation=validation, context={})


def with_shuffled_labels(problem):
    context = {}
    for part, matrix in problem.context.items():
        order = np.arange(matrix.shape[0])
        labelled = np.flatnonzero(np.diff(matrix.indptr))
        order[labelled] = generator(problem.seed, "shuffle", part).permutation(labelled)
        context[part] = matrix[order]
    return replace(problem, context=context)


def few_label_scores(dataset, problems):
    def narrowed(problem):
        nodes = np.arange(problem.context["train"].shape[0])
        context = {
            part: only_rows(matrix, np.isin(nodes, getattr(problem, part).nodes))
            for part, matrix in problem.context.items()
        }
        return replace(problem, context=context)

    files = {name: dataset / f"{name}.npz" for name in ("network", "hierarchy")}
    files |= {name: dataset / f"features/{name}.npz" for name in ("sequence_hits", "fusion_views")}
    data, problems = InMemory(load_inputs(files), {}), list(map(narrowed, problems))
    return {
        name: [outcome.scores for outcome in data.fit_score(name, problems)]
        for name in ("fusion", "adjacency", "propagation", "homology")
    }


def show(title, answers, scores):
    table = interval_table(answers, scores, generator(0, "bootstrap"), 1000)
    text = table.apply(lambda row: f"{row.value:.3f} ({row.low:.3f} to {row.high:.3f})", axis=1)
    text = text.set_axis(pd.MultiIndex.from_frame(table[["quantity", "approach", "versus"]]))
    text = text.sort_index()
    columns = {
        "AUPR": text["aupr"].droplevel("versus"),
        "fusion minus this": text["difference", "fusion"],
        "fusion over this": text["ratio", "fusion"],
    }
    tested = sum(len(split.nodes) for split in answers.splits)
    print(f"\n{title}, {tested:,} proteins")
    print(pd.DataFrame(columns).sort_values("AUPR", ascending=False).to_string(na_rep=""))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["held-out", "ablation", "few-labels"])
    parser.add_argument("results", type=Path, help="a study's folder, such as results/human")
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=VARIANTS)
    parser.add_argument("--seed", type=int, default=0, help="the study's seed")
    arguments = parser.parse_args()
    dataset, splits, trained = (
        arguments.results / folder
        for folder in (
            "datasets/biological",
            "splits/biological/strict",
            "trained/biological/strict",
        )
    )
    answers = Answers.load(splits / "answers.npz")
    scores = {
        folder.name: answers.arrange(pd.concat(map(pd.read_parquet, folder.glob("*.parquet"))))
        for folder in sorted(trained.iterdir())
    }
    if arguments.what == "held-out":
        held = held_out_nodes(dataset)
        show("Fold by fold, as in scores.tsv", answers, scores)
        for title, keep in ("all", held | ~held), ("development", ~held), ("held out", held):
            show(f"Folds merged: {title}", *merged(answers, scores, keep))
        return
    names = ["biological", "strict", "fusion"]
    problems = load_problems(splits / "problems.npz")
    problems = seeded_chunk(problems, chunk=0, chunks=1, seed=arguments.seed, names=names)
    if arguments.what == "few-labels":
        scores = few_label_scores(dataset, problems)
        show("Few labels", answers, scores)
        show("Folds merged", *merged(answers, scores, np.ones(len(answers.groups), bool)))
        return
    variants = {name: variant_scores(name, dataset, problems) for name in arguments.variants}
    show("Ablation", answers, {"fusion": scores["fusion"]} | variants)


if __name__ == "__main__":
    main()
