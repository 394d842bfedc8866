import subprocess
import sys
import xml.etree.ElementTree as ET

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from toy_study import MEMBERS, NAMES, toy_data, toy_model

from nonet.cli.main import main

GENES, OTHERS = (NAMES[MEMBERS[term]][:20] for term in ("module2", "module3"))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    toy_model().save(folder := tmp_path_factory.mktemp("study") / "model")
    return folder


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "genes.txt").write_text("\n".join([*GENES, "nobody"]))
    sets = {"<b>first</b>": GENES, "few": ["G001"], "second": OTHERS}
    lines = ["\t".join([name, "", *genes]) for name, genes in sets.items()]
    (tmp_path / "sets.gmt").write_text("\n".join(lines))


def nonet(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def read(path):
    return pd.read_csv(path, sep="\t", keep_default_na=False)


def test_a_list_with_every_output(model, tmp_path, open_page):
    outputs = "--names n.tsv --network e.tsv --terms t.tsv --summary s.tsv --picture p.svg"
    said = nonet("predict", model, *f"--genes genes.txt -o r.tsv --report r.html {outputs}".split())
    assert "Placed 20 of 21 genes" in said and "That is better than degree" in said
    table = read("r.tsv")
    released = ["rank", "accession", "symbol", "score", "known", "description"]
    assert list(table) == [*released, "because", "source", "link", "above_cut"]
    assert table["symbol"].tolist() == toy_model().rank_genes(GENES).table["symbol"].tolist()
    assert read("t.tsv")["term"][0] == "module2" and len(read("n.tsv")) == 21
    assert read("s.tsv")["cut"].item() == table["above_cut"].sum()
    labels = {text.text for text in ET.parse("p.svg").iter("{http://www.w3.org/2000/svg}text")}
    hits = table.loc[~table["known"], "symbol"]
    assert labels & set(NAMES) == {*GENES, *hits.head(20)}
    for width in (1200, 380):
        page = open_page((tmp_path / "r.html").read_text(), width=width)
        assert page.execute_script("return document.querySelector('img').naturalWidth") > 600
        assert hits.iloc[0] in page.find_element("css selector", "tbody tr").text


def test_many_sets(model, tmp_path, caplog, open_page):
    nonet("predict", model, "--genes", "sets.gmt", "--rows", 3, "-o", "r.tsv", "--report", "r.html")
    counts = read("r.tsv").groupby("set")["known"].agg(["sum", "size"])
    assert counts.T.to_dict("list") == {"<b>first</b>": [20, 23], "second": [20, 23]}
    assert "Skipped few" in caplog.text
    page = open_page((tmp_path / "r.html").read_text())
    assert "<b>first</b>" in [heading.text for heading in page.find_elements("tag name", "h2")]


def test_a_network_file_needs_no_study(model):
    edges = NAMES[np.transpose(toy_data().network.top.adjacency.nonzero())]
    np.savetxt("edges.tsv", edges, "%s", "\t")
    nonet("predict", "edges.tsv", "--genes", "genes.txt", "-o", "bare.tsv")
    nonet("predict", model, "--genes", "genes.txt", "--evidence", "network", "-o", "model.tsv")
    same = ["symbol", "score", "because"]
    pd.testing.assert_frame_equal(read("bare.tsv")[same], read("model.tsv")[same], rtol=1e-3)


def test_explain_takes_a_list(model):
    hit = toy_model().rank_genes(GENES).hits.iloc[0]
    said = nonet("explain", model, hit["symbol"], "--genes", "genes.txt", "--picture", "why.svg")
    assert f"Score {hit['score']:.3g} (not in the list)" in said and "Listed genes that" in said
    assert "either TERM or --genes" in nonet("explain", model, "G001", status=2)


def test_every_gene_file_may_be_a_scored_table(model):
    for name, genes in (("up.csv", GENES), ("down.csv", OTHERS)):
        scores = {"gene": NAMES, "padj": np.where(np.isin(NAMES, genes), 0.01, 0.5)}
        pd.DataFrame(scores).to_csv(name, index=False)
    files = "--genes up.csv --threshold 0.05 --negatives down.csv --negatives-top-genes 20"
    nonet("predict", model, *files.split(), "--names", "n.tsv", "-o", "r.tsv")
    placed = read("n.tsv").groupby("list")["given"].agg(set)
    assert placed.to_dict() == {"genes": set(GENES), "negatives": set(OTHERS)}
    cut = nonet("explain", model, "G001", "--genes", "up.csv", "--threshold", 0.05)
    whole = nonet("explain", model, "G001", "--genes", "genes.txt")
    assert cut.partition("Score")[2] == whole.partition("Score")[2] != ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--genes genes.txt -o genes.txt", "none may be an input"),
        ("--genes genes.txt -o {model}/lists.npz", "is read by this command"),
        ("--genes genes.txt -o r.tsv --evidence gossip", "not a kind of evidence"),
        ("--genes genes.txt -o r.tsv --negatives sets.gmt", "where one list is needed"),
        ("--genes sets.gmt -o r.tsv --picture p.svg", "draws one list"),
    ],
)
def test_refusals(model, arguments, message):
    assert message in nonet("predict", model, *arguments.format(model=model).split(), status=2)


def test_only_the_table_is_piped_and_nothing_slow_is_imported(model):
    command = [sys.executable, "-X", "importtime", "-m", "nonet", "predict", model]
    done = subprocess.run(
        [*command, "--genes", "genes.txt", "-o", "-"], capture_output=True, text=True
    )
    assert len(done.stdout.splitlines()) == 1 + len(NAMES), done.stderr[-500:]
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "pandas" in imported
    assert not imported & {"numba", "sklearn", "torch", "matplotlib", "scipy.stats", "networkx"}
