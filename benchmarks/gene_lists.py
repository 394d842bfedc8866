"""Give `nonet predict` two thirds of complexes and of GO terms; time it and `nonet explain`.

The peer is L2 logistic regression on adjacency rows, GenePlexus's method, from scikit-learn.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from nonet.evaluation.measures import average_precision
from nonet.prediction.folder import Model
from nonet.prediction.gene_list import rank_genes
from nonet.proteins.names import place, placed_nodes

TERMS = 30
COMPLEXES = {
    "20S proteasome": [f"PSM{ring}{number}" for ring in "AB" for number in range(1, 8)],
    "Mediator": [f"MED{n}" for n in (1, 4, *range(6, 32))],
    "RNA exosome": [f"EXOSC{number}" for number in range(1, 11)],
    "eIF3": [f"EIF3{letter}" for letter in "ABCDEFGHIJKLM"],
    "COP9 signalosome": ["GPS1", *(f"COPS{n}" for n in (2, 3, 4, 5, 6, "7A", "7B", 8))],
    "Integrator": [f"INTS{number}" for number in range(1, 15)],
    "Exocyst": [f"EXOC{number}" for number in range(1, 9)],
    "RNA polymerase II": [f"POLR2{letter}" for letter in "ABCDEFGHIJKL"],
}


def seconds(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "nonet", *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def recovery(model, members, rng):
    """Return the hidden third's size, then its share of the top 20 and its AUPR, ours first."""
    nodes = model.data.nodes
    given, hidden = np.split(rng.permutation(members), [round(2 * len(members) / 3)])
    ours = -rank_genes(model, nodes["symbol"].iloc[given]).table["rank"].sort_index().to_numpy()
    adjacency = model.data.views["graphs/partners"].sign()
    listed = np.isin(np.arange(len(nodes)), given)
    peer = LogisticRegression().fit(adjacency, listed).decision_function(adjacency)
    truth = np.isin(np.arange(len(nodes)), hidden)[~listed].astype(np.int8)
    found = [truth[np.argsort(-scores[~listed])[:20]].sum() for scores in (ours, peer)]
    auprs = [average_precision(truth, scores[~listed]) for scores in (ours, peer)]
    return len(hidden), *found, *auprs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="a human study's folder, with its predictions")
    results = parser.parse_args().results
    model = Model.load(results)
    nodes, rng = model.data.nodes, np.random.default_rng(0)
    print(f"{'':20} hidden  in the top 20 (peer)  AUPR (peer)")
    row = "{:20} {:6.0f} {:13.1f} ({:.1f}) {:6.3f} ({:.3f})".format
    for name, symbols in COMPLEXES.items():
        print(row(name, *recovery(model, placed_nodes(place(symbols, nodes)), rng)), flush=True)
    implied = model.data.terms.implied
    sizes = implied.sum(0)
    terms = rng.choice(np.flatnonzero((sizes >= 15) & (sizes <= 150)), TERMS, replace=False)
    results_by_term = [recovery(model, implied[:, [term]].nonzero()[0], rng) for term in terms]
    print(row(f"Mean of {TERMS} GO terms", *np.mean(results_by_term, axis=0)))

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "genes").write_text("\n".join(COMPLEXES["Mediator"]))
        predicting = seconds("predict", results, "--genes", f"{folder}/genes", "-o", f"{folder}/o")
    print(f"nonet predict: {predicting:.1f} s")
    print(f"nonet explain: {seconds('explain', results, 'RAD51B', 'DNA repair'):.1f} s")


if __name__ == "__main__":
    main()
