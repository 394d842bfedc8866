"""Hide a third of each gene set, and find it again; or time `nonet predict`.

The sets are a seeded sample of those that took no part in design. The peers come from scikit-learn:
logistic regression on adjacency rows, which is GenePlexus's method, and ridge regression on nonet's
own annotations and papers. Each peer is given its better penalty, chosen on the test itself.
"""

import argparse
import tempfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from costs import NONET, command_costs
from list_data import is_for_design, pathways, phenotypes, placed, yeast_networks, yeast_terms
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge

import nonet
from nonet.evaluation.measures import auroc, average_precision
from nonet.prediction.gene_list import rank_genes, rank_sets

EVIDENCE = {
    "nonet": None,
    "nonet without literature": "network,structure,sequence,annotations",
    "nonet without literature and annotations": "network,structure,sequence",
}
NEGATIVES_A_GENE = 8


def splits(sets, count, pool=None):
    """Return sampled sets as `(given, hidden)` nodes. With a `pool` of genes to draw negatives
    from, the given and the hidden negatives follow."""
    rng, found = np.random.default_rng(0), {}
    for name in rng.permutation([name for name in sets if not is_for_design(name)])[:count]:
        parts = [sets[name]]
        if pool is not None:
            others = np.setdiff1d(pool, sets[name])
            parts.append(rng.choice(others, NEGATIVES_A_GENE * len(sets[name]), replace=False))
        thirds = (np.split(rng.permutation(nodes), [round(2 * len(nodes) / 3)]) for nodes in parts)
        found[str(name)] = [nodes for pair in thirds for nodes in pair]
    return found


def measured(scores, given, hidden, against=None, hidden_against=None):
    labels = np.full(len(scores), 0 if against is None else -1, np.int8)
    labels[given], labels[hidden] = -1, 1
    if against is not None:
        labels[hidden_against] = 0
    top = labels[labels >= 0][np.argsort(-scores[labels >= 0], kind="stable")[:100]]
    found = {"AUPR": float(average_precision(labels, scores)), "AUROC": auroc(labels, scores)}
    return found | ({"recall in the top 100": top.sum() / len(hidden)} if against is None else {})


def ours(known, names, cases, evidence=None):
    if len(next(iter(cases.values()))) == 2:
        lists = {name: names[case[0]] for name, case in cases.items()}
        rankings = rank_sets(known, lists, evidence=evidence).values()
    else:
        rankings = (
            rank_genes(known, names[c[0]], names[c[2]], evidence=evidence) for c in cases.values()
        )
    scores = (ranking.table["score"].sort_index().to_numpy() for ranking in rankings)
    return pd.DataFrame(
        [measured(s, *case) for s, case in zip(scores, cases.values(), strict=True)]
    )


def peer(models, rows, cases):
    def scores(model, given, _, against=None, __=None):
        learnt = np.arange(rows.shape[0]) if against is None else np.r_[given, against]
        return rows @ model.fit(rows[learnt], np.isin(learnt, given)).coef_.ravel()

    tried = [pd.DataFrame([measured(scores(m, *c), *c) for c in cases.values()]) for m in models]
    return max(tried, key=lambda table: table["AUPR"].mean())


def show(title, results):
    first = next(iter(results.values()))
    means = pd.DataFrame({name: table.mean() for name, table in results.items()}).T
    behind = {name: first["AUPR"] - table["AUPR"] for name, table in results.items()}
    means["AUPR below the first"] = [
        f"{d.mean():.3f} ± {1.96 * d.sem():.3f}" for d in behind.values()
    ]
    print(f"\n{title}: {len(first)} sets\n{means.round(3).to_string()}", flush=True)


def regression(weights, cases):
    rows = sparse.diags_array(np.maximum(weights.sum(1), 1) ** -0.25) @ weights
    return peer([LogisticRegression(C=c, tol=1e-5, max_iter=30) for c in (0.03, 1)], rows, cases)


def human(model, data, count, with_negatives):
    names = model.data.nodes["symbol"].to_numpy(str)
    sets = placed(phenotypes(data), names, 1, len(names))
    pool = np.unique(np.concatenate(list(sets.values()))) if with_negatives else None
    cases = splits(
        {name: nodes for name, nodes in sets.items() if 20 <= len(nodes) <= 150}, count, pool
    )
    results = {
        name: ours(model, model.data.names, cases, groups) for name, groups in EVIDENCE.items()
    }
    results["logistic regression on adjacency"] = regression(model.data.network.top.weighted, cases)
    papers, terms = (
        model.list_arrays[f"sets/{key}/profile"]
        for key in ("literature/publications", "annotations/annotations")
    )
    ridges = [Ridge(alpha, tol=1e-2) for alpha in (3, 30)]
    results["ridge on annotations and papers"] = peer(
        ridges, sparse.hstack([2 * papers, terms], format="csr"), cases
    )
    show("HPO phenotypes" + ", against other disease genes" * with_negatives, results)


def yeast(model, data, count):
    graphs = yeast_networks(data)
    # All runs have the same nodes, so a network loses where it lacks a gene.
    names = np.unique(np.concatenate([own for own, _ in graphs.values()]))
    networks = {name: _on_nodes(own, weights, names) for name, (own, weights) in graphs.items()}
    cases = splits(placed(yeast_terms(data, model.data.hierarchy), names, 10, 150), count)
    first, *others = networks
    together = nonet.Dataset.from_networkx(
        networks[first], networks={n: networks[n] for n in others}
    )
    results = {"all three": ours(together, names, cases)}
    for name, graph in networks.items():
        results[name] = ours(nonet.Dataset.from_networkx(graph), names, cases)
    summed = together.network.top.weighted + sum(
        e.values / e.values.data.mean() for e in together.evidence.values()
    )
    results["logistic regression on their sum"] = regression(summed, cases)
    show("Yeast GO terms", results)


def _on_nodes(own, weights, names):
    made = nx.relabel_nodes(nx.from_scipy_sparse_array(weights), dict(enumerate(own.tolist())))
    made.add_nodes_from(names.tolist())
    return made


def speed(model, results, data):
    symbols = model.data.nodes["symbol"].to_numpy(str)
    sets = placed(pathways(data), symbols, 10, 200)
    chosen = np.random.default_rng(0).choice(list(sets), 100, replace=False)
    lines = ["\t".join([name, "", *symbols[sets[name]]]) for name in chosen]
    typical = sorted(lines, key=len)[50]
    for what, text, options in (
        ("one pathway", typical, []),
        ("100 pathways, --rows 100", "\n".join(lines), ["--rows", "100"]),
        ("100 pathways, all rows", "\n".join(lines), []),
    ):
        with tempfile.TemporaryDirectory() as folder:
            (genes := Path(folder, "sets.gmt")).write_text(text)
            files = "--genes", genes, "-o", f"{folder}/ranked.tsv"
            costs = command_costs(*NONET, "predict", results, *files, *options)
        print(f"{what}: {costs.cpu_s:.2f} CPU s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    parser.add_argument("results", type=Path, help="a human study's folder, with its predictions")
    parser.add_argument("part", choices=["phenotypes", "negatives", "yeast", "speed"])
    parser.add_argument("--sets", type=int, default=40)
    arguments = parser.parse_args()
    model = nonet.Model.load(arguments.results)
    if arguments.part == "speed":
        speed(model, arguments.results, arguments.data)
    elif arguments.part == "yeast":
        yeast(model, arguments.data, arguments.sets)
    elif "publications" not in model.data.evidence:
        parser.error(f"`{arguments.part}` needs a study with publications, as its peer does")
    else:
        human(model, arguments.data, arguments.sets, arguments.part == "negatives")


if __name__ == "__main__":
    main()
