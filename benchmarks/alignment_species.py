"""Two species: the alignment of yeast with human, and how well similarity finds related genes.

`species` aligns SANA's networks. `etna` scores ETNA's benchmark of two yeasts. `related` finds
genes of yeast and human that share a process, to try settings without ETNA's true pairs.
`simulated` checks the confidences between species, for which real networks have no truth.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from costs import NONET, command_costs
from sklearn.metrics import average_precision_score, roc_auc_score

import nonet
from nonet.multilayer import NetworkPair, read_network
from nonet.multilayer.experiment.measures import calibration_error
from nonet.multilayer.noise import rewired
from nonet.multilayer.result import SURE
from nonet.proteins.names import place


def read(path: Path, *names: str) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", names=names, dtype=str, na_filter=False)


def species(data: Path) -> None:
    """Everything is counted from the files, with none of nonet's own measures."""
    yeast, human, prior = (
        data / "alignment/cross-species" / name
        for name in ("yeast.el.xz", "human.el.xz", "yeast-human.sim.xz")
    )
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "matches.tsv")
        costs = command_costs(*NONET, "align", yeast, human, "--prior", prior, "-o", output)
        matches = pd.read_csv(output, sep="\t", na_filter=False)
    assert matches["source"].is_unique and matches["target"].is_unique
    match, images = dict(matches[["source", "target"]].to_numpy()), set(matches["target"])
    own, other = (set(map(frozenset, read(p, "u", "v").to_numpy())) for p in (yeast, human))
    conserved = sum(frozenset(map(match.get, edge)) in other for edge in own)
    s3 = conserved / (len(own) + sum(edge <= images for edge in other) - conserved)
    hits = read(prior, "source", "target", "score").astype({"score": float})
    best = [hits.groupby(end)["score"].idxmax() for end in ("source", "target")]
    hits = hits.loc[np.intersect1d(*best)]
    kept = (hits["source"].map(match) == hits["target"]).sum()
    print(f"S3 {s3:.3f}, {kept} of {len(hits)} reciprocal best hits; {costs}")


def judge(pair: NetworkPair, truth: pd.DataFrame) -> str:
    """Pool all pairs of the genes that are in a true pair."""
    table = pair.similarities(top=None).set_index(["source", "target"])["similarity"].unstack()
    truth = truth[truth["source"].isin(table.index) & truth["target"].isin(table.columns)]
    related = pd.crosstab(truth["source"], truth["target"]) > 0
    scores = table.loc[related.index, related.columns].to_numpy().ravel()
    labels = related.to_numpy().ravel()
    return (
        f"{related.shape[0]} x {related.shape[1]}: AUROC {roc_auc_score(labels, scores):.3f}, "
        f"AUPRC {average_precision_score(labels, scores):.3f}, chance {labels.mean():.3f}"
    )


def etna(data: Path) -> None:
    folder, networks = data / "benchmarks/etna", []
    for name in ("sce", "spo"):
        network = read_network(folder / f"{name}_physical_pairs.txt.xz")
        kept = (folder / f"{name}_kept_nodes.txt").read_text().split()
        networks.append(network.select(np.flatnonzero(pd.Index(network.names).isin(kept))))
    orthologues = read(folder / "sce_spo_orthomcl.txt.xz", "source", "target", "score")[1:]
    truth = read(folder / "sce_spo_ontology_pairs_expert.txt.xz", "source", "target")
    print("With orthologues:", judge(NetworkPair(*networks, prior=orthologues, threads=1), truth))
    print("Without:", judge(NetworkPair(*networks, threads=1), truth))


def related_genes(data: Path, study: Path, yeast: np.ndarray, human: np.ndarray) -> pd.DataFrame:
    """Pairs that share a process which 0.3% to 3% of the annotated genes have, by experiment."""
    dataset, folder = nonet.Dataset.load(study), data / "benchmarks/bionic-yeast"
    hierarchy, found = dataset.hierarchy, dataset.annotations
    found = found[found["trusted"] & ~found["negated"]]
    ours = found.merge(place(human, dataset.nodes))[["given", "term"]]
    genes = pd.read_csv(folder / "proteins.tsv.xz", sep="\t", dtype=str)
    theirs = pd.read_csv(folder / "go_sgd.tsv.xz", sep="\t").merge(genes)
    theirs = theirs[theirs["evidence"].isin(["EXP", "IDA", "IMP", "IGI", "IEP"])]
    theirs = theirs.melt("go", ["orf", "gene", "entrez"], value_name="given")
    theirs = theirs[theirs["given"].isin(yeast)].rename(columns={"go": "term"})
    above = pd.DataFrame(
        hierarchy.terms[np.column_stack(hierarchy.ancestors.nonzero())], columns=["term", "up"]
    )
    above = above[above["up"].isin(hierarchy.terms[hierarchy.in_aspect("P")])]
    sides = []
    for name, rows in (("source", theirs), ("target", ours)):
        rows = rows.merge(above)[["given", "up"]].drop_duplicates()
        share = rows.groupby("up")["given"].transform("size") / rows["given"].nunique()
        sides.append(rows[share.between(0.003, 0.03)].rename(columns={"given": name}))
    return sides[0].merge(sides[1])[["source", "target"]].drop_duplicates()


def related(data: Path, study: Path) -> None:
    folder = data / "alignment/cross-species"
    yeast, human = (read_network(folder / f"{name}.el.xz") for name in ("yeast", "human"))
    truth = related_genes(data, study, yeast.names, human.names)
    print(judge(NetworkPair(yeast, human, prior=folder / "yeast-human.sim.xz", threads=1), truth))


def simulated(data: Path) -> None:
    """Two descendants of the yeast network, with lost and duplicated genes and new edges.

    A match is right if both genes come from one ancestral gene. Half of the genes are in families.
    """
    ancestor, rng = read_network(data / "alignment/yeast/syeast0.el"), np.random.default_rng(0)
    size, networks, genes = len(ancestor), [], []
    for _ in range(2):
        own = np.repeat(np.arange(size), rng.choice([0, 1, 2], size, p=[0.2, 0.65, 0.15]))
        names = np.array([f"{gene}_{at}" for at, gene in enumerate(own)], object)
        networks.append(rewired(replace(ancestor.select(own), names=names), 0.55, rng))
        genes.append(pd.DataFrame({"name": names, "gene": own}))
    family = np.where(
        rng.random(size) < 0.5, rng.integers(size // 10, size=size), -1 - np.arange(size)
    )
    own, other = (side.assign(family=family[side["gene"]]) for side in genes)
    hits = own[(rng.random(size) < 0.6)[own["gene"]]].merge(other, on="family")
    scores = rng.lognormal(0.5 * (hits["gene_x"] == hits["gene_y"]), 0.2)
    prior = pd.DataFrame({"source": hits["name_x"], "target": hits["name_y"], "score": scores})
    result = NetworkPair(*networks, prior=prior, threads=1).result()
    table = result.matches
    own, other = (table[end].str.split("_").str[0] for end in ("source", "target"))
    right, confidence = (own == other).to_numpy(), table["confidence"].to_numpy()
    sure, error = right[confidence > SURE], calibration_error(confidence, right)
    print(result)
    print(f"{right.sum()} right, {sure.sum()} of {len(sure)} sure ones; calibration {error:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["species", "etna", "related", "simulated"])
    parser.add_argument("data", type=Path, help="a folder with alignment/ and benchmarks/")
    parser.add_argument("study", type=Path, nargs="?", help="for `related`, a human study")
    arguments = parser.parse_args()
    if (arguments.task == "related") != bool(arguments.study):
        parser.error("`related` needs a study, and the other tasks take none")
    globals()[arguments.task](arguments.data, *filter(None, [arguments.study]))


if __name__ == "__main__":
    main()
