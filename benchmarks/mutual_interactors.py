"""Repeat the benchmark of Mutual Interactors on its folds, beside the authors' released results.

For each set and fold, the other folds are the list, and all other nodes are ranked from the network
alone. The scores are those that `nonet predict` gives on a network file; the network's expert is
called directly, so that a set's ten lists share their work.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from list_data import is_for_design, network, published_folds

from nonet.prediction.lists.folds import Seeds
from nonet.prediction.lists.geometry import network_arrays
from nonet.prediction.lists.network import NetworkExpert

MEASURES = ["recall_25", "recall_100", "average_precision", "auroc"]


def measures(expert, members, folds):
    """Return each measure's mean over the folds. A tie counts against the hidden gene."""
    count = folds.max() + 1
    (votes,) = expert.votes([Seeds(members, folds, count)])
    scores = votes.opinions(1 - np.eye(count, dtype="f4"))[0]
    found = []
    for fold in np.unique(folds):
        others = np.delete(scores[fold], members)
        ahead = np.sort((others >= scores[fold, members[folds == fold], None]).sum(1))
        place = np.arange(1, len(ahead) + 1)
        ranks = ahead + place
        found.append([ranks <= 25, ranks <= 100, place / ranks, 1 - ahead / len(others)])
    return np.mean([np.mean(fold, axis=1) for fold in found], axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    parser.add_argument("--design", action="store_true", help="score the sets kept for design")
    arguments, rng = parser.parse_args(), np.random.default_rng(0)
    folder = arguments.data / "benchmarks/mutual-interactors"
    published = pd.read_csv(folder / "published.tsv.xz", sep="\t")
    for species in ("yeast", "human"):
        names, weights = network(folder / f"network_{species}.txt.xz")
        arrays = network_arrays(weights)
        for task in (f"{species}_function", f"{species}_process"):
            sets = published_folds(arguments.data, task, names)
            sets = {name: sets[name] for name in sets if is_for_design(name) == arguments.design}
            expert = NetworkExpert(weights, arrays, np.concatenate([s[0] for s in sets.values()]))
            ours = pd.DataFrame([measures(expert, *s) for s in sets.values()], list(sets), MEASURES)
            theirs = published[(published["task"] == task) & published["set"].isin(sets)]
            means = theirs.groupby("method")[MEASURES].mean()
            best = means["recall_25"].idxmax()
            rival = theirs[theirs["method"] == best].set_index("set").loc[ours.index, "recall_25"]
            pairs = np.c_[ours["recall_25"], rival]
            resampled = pairs[rng.integers(len(pairs), size=(2000, len(pairs)))].mean(1)
            low, high = np.quantile(resampled[:, 0] / resampled[:, 1], [0.025, 0.975])
            means.loc["nonet"] = ours.mean()
            print(f"\n{task}, {len(sets):,} sets\n{means.round(3).to_string()}")
            ratio = ours["recall_25"].mean() / rival.mean()
            print(
                f"Recall in the top 25: {ratio:.3f} times {best}'s ({low:.2f} to {high:.2f})",
                flush=True,
            )


if __name__ == "__main__":
    main()
