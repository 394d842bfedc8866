"""Files, networkx objects and the workflow give one dataset, and so the same numbers."""

import inspect
import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import yaml

import nonet
from nonet.config.study import load_config
from nonet.dataset.building import build
from nonet.dataset.user_labels import label_parts
from nonet.errors import InputError
from nonet.graph.export import to_networkx

APPROACHES = ["degree", "adjacency"]


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """Zachary's karate club, which has weights, as objects and as files in another order."""
    folder, graph = tmp_path_factory.mktemp("club"), nx.karate_club_graph()
    inner = {node: nx.path_graph(range(1, 4 + node % 3)) for node in range(0, 34, 2)}
    objects = {
        "labels": dict(graph.nodes(data="club")),
        "inner": inner,
        "sequences": {0: "mkvl*", 1: "MEEP"},
        "networks": {"ring": nx.cycle_graph(40)},
        "sets": {"teams": {"red": [0, 1, 2], "blue": [2, 33, "nobody"]}},
        "vectors": {"places": {node: [node / 4, 1] for node in range(5)}},
    }
    nx.to_pandas_edgelist(graph)[::-1].to_csv(folder / "edges.csv", index=False)
    pd.Series(objects["labels"], name="class").rename_axis("node")[::-1].to_csv(folder / "l.csv")
    (folder / "inner").mkdir()
    for node, network in inner.items():
        nx.write_edgelist(network, folder / f"inner/{node}.tsv", delimiter="\t", data=False)
    (folder / "p.fasta").write_text(">1\nMEEP\n>0\nMKVL\n")
    nx.write_gml(nx.cycle_graph(40), folder / "ring.gml")
    (folder / "teams.gmt").write_text("red\t\t0\t1\t2\nblue\t\t2\t33\tnobody\n")
    (folder / "places.tsv").write_text("".join(f"{n}\t{n / 4}\t1\n" for n in range(5)))
    own = {"edges": "edges.csv", "labels": "l.csv", "structures": "inner", "sequences": "p.fasta"}
    further = {
        "networks": {"ring": str(folder / "ring.gml")},
        "sets": {"teams": str(folder / "teams.gmt")},
        "vectors": {"places": str(folder / "places.tsv")},
    }
    own = {key: str(folder / name) for key, name in own.items()}
    return nonet.Dataset.from_networkx(graph, **objects), own, further


def assert_same(data, other):
    assert set(data.parts) == set(other.parts)
    assert data.parts["facts"] == other.parts["facts"]
    pd.testing.assert_frame_equal(data.nodes, other.nodes)
    pd.testing.assert_frame_equal(data.annotations, other.annotations)
    for level, same in zip(data.non.levels, other.non.levels, strict=True):
        assert (level.weighted != same.weighted).nnz == 0
        assert level.parent.tolist() == same.parent.tolist()
    for name, source in data.evidence.items():
        assert abs(source.values - other.evidence[name].values).sum() == 0


def test_objects_give_the_dataset_and_the_numbers_of_files(club):
    data, own, further = club
    files = nonet.Dataset.from_files(**own, **further)
    assert_same(data, files)
    scores = nonet.evaluate(data, APPROACHES)
    pd.testing.assert_frame_equal(scores, nonet.evaluate(files, APPROACHES))
    means = scores.groupby("approach")["value"].mean()
    assert means["adjacency"] > 0.85 > means["degree"]


def test_the_workflow_gives_them_too(club, tmp_path):
    data, own, further = club
    study = {"name": "club", "studies": "own", "own": own, "approaches": "degree", **further}
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
    run = ["nonet", "run", "--cores", "1", "--configfile", "study.yaml", "--", "graphlet_scores"]
    subprocess.run([sys.executable, "-m", *run], cwd=tmp_path, check=True)
    results = tmp_path / "results/club"
    assert_same(data, nonet.Dataset.load(results))
    written = pd.read_csv(results / "scores.tsv", sep="\t").query("approach == 'degree'")
    scores = nonet.evaluate(data, "degree", protocol="paper")
    assert written["value"].tolist() == pytest.approx(scores["value"].tolist())
    assert "nobody" in (results / "dropped/own_evidence/teams.tsv").read_text()


def test_what_the_dataset_holds(club):
    data = club[0]
    at = data.names.tolist().index
    assert data.name == "own" and data.exclusive
    assert data.names.tolist() == sorted(map(str, range(34)))
    weights = data.network.top.weighted
    assert weights[at("0"), at("2")] / weights[at("0"), at("1")] == pytest.approx(5 / 4)
    assert data.nodes["sequence"][at("0")] == "MKVL"
    assert data.with_inner.sum() == 17
    ring, teams, places = (data.evidence[name] for name in ("ring", "teams", "places"))
    assert ring.values.nnz == 2 * 33 and ring.values[at("9"), at("10")] == 1
    assert teams.columns.tolist() == ["blue", "red"]
    assert data.names[teams.values.toarray()[:, 0]].tolist() == ["2", "33"]
    assert places.values[[at("2"), at("7")]].tolist() == [[0.5, 1], [0, 0]]


def test_weights_come_back_out(club):
    given = nx.relabel_nodes(nx.karate_club_graph(), str)
    assert nx.utils.edges_equal(to_networkx(club[0].non).edges(data=True), given.edges(data=True))


def test_labels_in_memory():
    labels = {0: ["a", "b"], 1: {"a"}, 2: "x, y", 3: None, 4: [], 5: np.nan, 6: 1, 7: 1.0}
    rows = nonet.Dataset.from_networkx(nx.path_graph(9), labels=labels).annotations
    pairs = [(0, "a"), (0, "b"), (1, "a"), (2, "x, y"), (6, "1"), (7, "1")]
    assert list(zip(rows["node"], rows["term"], strict=True)) == pairs


def test_a_graph_alone_is_a_dataset(tmp_path):
    nonet.Dataset.from_networkx(nx.MultiDiGraph([(0, 1), (1, 0), (1, 2)])).save(tmp_path)
    assert repr(nonet.Dataset.load(tmp_path)) == "<Dataset own: 3 nodes, 2 edges>"


@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        (nx.Graph([(1, "1")]), {}, "the same name as text"),
        (nx.Graph([(1, 2, {"weight": "high"})]), {}, "from 1 to 2 is no finite number"),
        (nx.empty_graph(3), {}, "no edge"),
        (nx.path_graph(3), {"language_model": "."}, "needs protein sequences"),
        (np.eye(3), {}, "not a ndarray"),
        (nx.path_graph(3), {"labels": {7: "a"}}, "the labels: 7 is not a node"),
        (nx.path_graph(3), {"inner": {7: nx.path_graph(2)}}, "7 has an inner network but is not"),
        (nx.path_graph(3), {"sets": {"publications": {}}}, "name of a built-in source"),
        (nx.path_graph("abc"), {"networks": {"mine": nx.path_graph(3)}}, "numbered like rows"),
        (nx.path_graph(3), {"sets": {"mine": {"a": ["x"]}}}, "none of its names is a node"),
    ],
)
def test_bad_objects(graph, options, message):
    with pytest.raises(InputError, match=message):
        nonet.Dataset.from_networkx(graph, **options)


@pytest.mark.parametrize(
    "keys",
    [
        {"networks": {"String_Experiments": "x"}},
        {"sets": {"../up": "x"}},
        {"sets": {"mine": "x"}, "vectors": {"Mine": "y"}},
    ],
)
def test_a_source_needs_a_name_of_its_own(keys):
    with pytest.raises(InputError, match=r"built-in source|cannot name|names two"):
        load_config(keys)


def test_python_has_the_defaults_of_the_config():
    config = load_config({})
    for function in (build, label_parts):
        for name, option in inspect.signature(function).parameters.items():
            if option.kind == option.KEYWORD_ONLY:
                default = (config | config["own"])[name]
                assert option.default == (None if default == {} else default)


def test_saving_never_mixes_two_datasets(club, tmp_path):
    club[0].save(tmp_path)
    club[0].save(tmp_path)
    with pytest.raises(InputError, match=r"places\.npz is no part of this dataset"):
        nonet.Dataset.from_networkx(nx.karate_club_graph()).save(tmp_path)
    assert_same(club[0], nonet.Dataset.load(tmp_path))
