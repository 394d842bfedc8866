"""Remove proteins from a dataset, and find their molecular function from the sequence alone.

A protein counts as found if one of its first three terms shares, with one of its experimental
terms, an ancestor that at most 1,000 proteins have. The rivals transfer terms from BLASTP's hits.
1,500 proteins are removed. The first 1,000 served to design the method; --held-out scores the rest.
"""

import argparse
from dataclasses import replace

import numpy as np
from costs import timed
from scipy import sparse

import nonet
from nonet.approaches.fusion.training import node_folds
from nonet.approaches.in_memory import InMemory
from nonet.benchmarking import settings_for
from nonet.graph.annotations import only_columns, only_rows
from nonet.prediction.new_sequences import sequence_rows
from nonet.prediction.unseen import Unseen
from nonet.proteins.search import search

REMOVED, FOR_DESIGN, LARGEST, FIRST = 1500, 1000, 1000, 3


def without(data, kept):
    nodes = data.nodes.assign(sequence=data.nodes["sequence"].where(kept, ""))
    annotations = data.annotations[kept[data.annotations["node"]]]
    parts = {name: data.parts[name] for name in ("facts", "hierarchy")}
    return nonet.Dataset(parts | {"nodes": nodes, "annotations": annotations})


def annotated(unseen, sequences):
    (rows, _), costs = timed(sequence_rows, unseen, dict(enumerate(sequences)), FIRST)
    print(f"{len(sequences)} sequences took {costs.cpu_s:.1f} CPU s.")
    rows = rows[unseen.data.hierarchy.aspects[rows["column"]] == "F"]
    return [rows.loc[rows["query"] == number, "column"] for number in range(len(sequences))]


def transferred(scores, labels):
    votes = (scores @ labels.astype(float)).tocsr()
    rows = zip(votes.indptr, votes.indptr[1:], strict=False)
    return [
        votes.indices[a:b][np.argsort(-votes.data[a:b], kind="stable")[:FIRST]] for a, b in rows
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", help="a study's folder")
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--aligner", default="blastp", help="the rivals' search")
    arguments = parser.parse_args()
    data = nonet.Dataset.load(arguments.results)
    hierarchy, rng = data.hierarchy, np.random.default_rng(0)
    truth = data.known.trusted @ hierarchy.ancestors
    specific = hierarchy.in_aspect("F") & (truth.sum(0) <= LARGEST) & ~hierarchy.is_root
    truth, above = only_columns(truth, specific), only_columns(hierarchy.ancestors, specific)
    usable = np.flatnonzero((truth.sum(1) > 0) & (data.nodes["sequence"] != ""))
    removed = rng.permutation(usable)[:REMOVED]
    tested = removed[FOR_DESIGN:] if arguments.held_out else removed[:FOR_DESIGN]
    kept = ~np.isin(data.proteins, data.proteins[removed])
    rest, sequences = without(data, kept), data.nodes["sequence"].iloc[tested].tolist()

    hits = InMemory.of(data, settings_for(data, {})).inputs(["sequence_hits"])["sequence_hits"]
    homologues = only_columns(only_rows(hits["bits"], kept), kept)
    folds = node_folds(rest.nodes, 0)
    unseen = Unseen.learn(rest, homologues, folds, 0)
    picks = {"annotate": annotated(unseen, sequences)}
    if source := data.evidence.get("language_model"):
        source = replace(source, values=source.values * kept[:, None])
        unseen = Unseen.learn(rest, homologues, folds, 0, source)
        picks["annotate, language model"] = annotated(unseen, sequences)
    ours = list(picks)

    hits = search(sequences, rest.nodes["sequence"], aligner=arguments.aligner)
    bits = sparse.csr_array(
        (hits["bits"], (hits["query"], hits["target"])), (len(tested), len(kept))
    )
    counts = above.sum(1) > 0
    trusted, listed = rest.known.trusted, rest.known.listed
    for evidence, labels in (("experimental", trusted), ("any evidence", listed)):
        for power in (1, 2, 4, 16):
            votes = transferred((bits / 100).power(power), only_columns(labels, counts))
            picks[f"transfer, {evidence}, bits^{power}"] = votes

    answers = truth[tested].toarray()
    found = {
        name: np.array(
            [answers[q, above[list(terms)].indices].any() for q, terms in enumerate(own)]
        )
        for name, own in picks.items()
    }
    draws = rng.integers(len(tested), size=(2000, len(tested)))
    print(f"{'':34} found", *(f"{name:>26}" for name in ours))
    for name, right in found.items():
        leads = []
        for own in map(found.get, ours):
            low, high = np.quantile(own[draws].mean(1) / right[draws].mean(1), [0.025, 0.975])
            leads.append(f"{own.mean() / right.mean():8.2f} times ({low:.2f}-{high:.2f})")
        print(f"{name:34} {right.mean():.3f}", *leads)
    shuffled = rng.permutation(answers)
    by_chance = [shuffled[q, above[list(t)].indices].any() for q, t in enumerate(picks[ours[-1]])]
    print(f"With the answers dealt out at random: {np.mean(by_chance):.3f}")


if __name__ == "__main__":
    main()
