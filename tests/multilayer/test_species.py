"""Two simulated species, whose genes were lost, duplicated and rewired since their ancestor."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.metrics import roc_auc_score

import nonet
from nonet.cli.main import main
from nonet.multilayer import NetworkPair

MODULES, SIZE = 8, 20
AMINO_ACIDS = np.array(list("ACDEFGHIKLMNPQRSTVWY"))
ANCESTRAL = np.random.default_rng(0).integers(20, size=(MODULES * SIZE, 120))


def species(letter, seed):
    """Genes are named `<letter><ancestor>_<copy>`. Only the modules of the network have lasted."""
    rng = np.random.default_rng(seed)
    copies = rng.choice([0, 1, 2], len(ANCESTRAL), p=[0.15, 0.75, 0.1])
    genes = {f"{letter}{at}_{n}": at for at, count in enumerate(copies) for n in range(count)}
    module = np.array(list(genes.values())) // SIZE
    joined = rng.random((len(genes),) * 2) < np.where(module[:, None] == module, 0.15, 0.002)
    graph = nx.Graph(np.array(list(genes))[np.argwhere(joined)].tolist())
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    sequences = {}
    for gene, at in genes.items():
        # Half of the families change beyond recognition.
        changed = rng.random(120) < (0.2 if at % 2 else 1)
        letters = np.where(changed, rng.integers(20, size=120), ANCESTRAL[at])
        sequences[gene] = "".join(AMINO_ACIDS[letters])
    return graph, sequences


def ancestors(names):
    return pd.Series(names).str.extract(r"(\d+)")[0].astype(int).to_numpy()


(YEAST, YEAST_SEQUENCES), (FLY, FLY_SEQUENCES) = species("y", 1), species("f", 2)


@pytest.fixture(scope="module")
def pair():
    return NetworkPair(YEAST, FLY, prior=(YEAST_SEQUENCES, FLY_SEQUENCES), effort=0.3, threads=1)


def test_orthologues_are_kept_and_only_they_are_trusted(pair):
    result = pair.result()
    table = result.matches
    related = ancestors(table["source"]) == ancestors(table["target"])
    assert result.kinship == "diverged"
    assert result.measures["best_hits_kept"] > 0.7 * result.measures["best_hits"] > 25
    assert related[table["confidence"] > 0.5].mean() > 0.9
    assert table["confidence"][~related].mean() < 0.1
    assert result.measures["s3"] > 0.25


def test_genes_without_a_hit_are_similar_to_their_module(pair):
    table = pair.similarities(top=None)
    own, other = ancestors(table["source"]), ancestors(table["target"])
    lost = (own % 2 == 0) & (other % 2 == 0)
    assert roc_auc_score((own // SIZE == other // SIZE)[lost], table["similarity"][lost]) > 0.95
    assert roc_auc_score((own % 7 == other % 7)[lost], table["similarity"][lost]) < 0.55


def test_the_command_takes_fasta_files_and_models(tmp_path, open_page):
    words = ["align", tmp_path / "source.txt", tmp_path / "target.txt", "--effort", 0.1]
    sides = {"source": (YEAST, YEAST_SEQUENCES), "target": (FLY, FLY_SEQUENCES)}
    for side, (graph, sequences) in sides.items():
        nx.write_edgelist(graph, tmp_path / f"{side}.txt", data=False)
        fasta = tmp_path / f"{side}.fasta"
        fasta.write_text("".join(f">{name}\n{letters}\n" for name, letters in sequences.items()))
        modules = zip(graph, ancestors(list(graph)) // SIZE, strict=True)
        labels = {gene: [f"<b>{at}"] for gene, at in modules if side == "source" or at}
        data = nonet.Dataset.from_networkx(graph, labels=labels)
        nonet.Model.fit(data, min_positives=20, threads=1).save(tmp_path / side)
        words += ["--prior", fasta, f"--{side}-model", tmp_path / side]
    for name in ("output", "conserved", "modules", "annotations", "report"):
        words += [f"--{name}", tmp_path / name]
    run = CliRunner().invoke(main, list(map(str, words)))
    assert run.exit_code == 0, run.output
    assert (
        "reciprocal best hits are kept" in run.output and "agree by 1.000 in likely" in run.output
    )

    carried = pd.read_csv(tmp_path / "annotations", sep="\t")
    new = carried[carried["status"] == "new"]
    assert set(zip(new["to"], new["term"], strict=True)) == {("target", "<b>0")}
    assert (ancestors(new["target"]) < SIZE).all() and carried["confidence"].min() >= 0.5
    for edge in pd.read_csv(tmp_path / "conserved", sep="\t").itertuples():
        assert YEAST.has_edge(edge.source, edge.target)
        assert FLY.has_edge(edge.source_match, edge.target_match)
    first = pd.read_csv(tmp_path / "modules", sep="\t").query("module == 1")
    assert pd.Series(ancestors(first["source"]) // SIZE).value_counts(normalize=True).max() > 0.7
    page = open_page((tmp_path / "report").read_text(), width=400)
    assert len(page.find_elements("css selector", "figure img")) == 6
    assert "<b>0" in page.find_element("css selector", "main").text

    swapped = [tmp_path / "target" if word == tmp_path / "source" else word for word in words]
    assert "other network's" in CliRunner().invoke(main, list(map(str, swapped))).output
