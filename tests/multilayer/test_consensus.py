from dataclasses import replace
from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse, special

from nonet.errors import InputError
from nonet.multilayer import NetworkPair, align, from_networkx, similarity
from nonet.multilayer.consensus import searches, spreading
from nonet.multilayer.consensus.chain import Chain
from nonet.multilayer.consensus.grading import GradedNetwork
from nonet.multilayer.consensus.likelihood import edge_likelihood
from nonet.multilayer.consensus.prior import Prior
from nonet.multilayer.consensus.symmetry import lookalikes
from nonet.multilayer.experiment.measures import calibration_error
from nonet.multilayer.noise import disguised, overlapping, rewired
from nonet.multilayer.reading.mnhd import read_mnhd


def noisy_pair(network, noise, seed=0):
    network = from_networkx(network) if isinstance(network, nx.Graph) else network
    rng = np.random.default_rng(seed)
    target, moved = disguised(rewired(network, noise, rng), rng)
    return network, target, dict(zip(network.names, target.names[moved], strict=True))


def right(table, truth):
    assert table["source"].is_unique and table["target"].is_unique
    return (table["source"].map(truth) == table["target"]).to_numpy()


@pytest.mark.parametrize(
    "graph",
    [nx.gnm_random_graph(200, 800, 0), nx.random_regular_graph(6, 200, 0)],
    ids=["random", "regular"],
)
def test_networks_without_hubs(graph):
    source, target, truth = noisy_pair(graph, 0.05)
    assert right(align(source, target, threads=1), truth).mean() > 0.97


def test_sparse_candidates_spread_from_a_core(monkeypatch):
    monkeypatch.setattr(searches, "DENSE_PAIRS", 0)
    monkeypatch.setattr(searches, "_RESCUE_PAIRS", 0)
    monkeypatch.setattr(spreading, "_CORE_NODES", 100)
    source, target, truth = noisy_pair(nx.barabasi_albert_graph(1000, 4, 0), 0.1)
    assert right(align(source, target, effort=0.1, threads=1), truth).mean() > 0.97


def test_confidences_are_calibrated_and_threads_change_nothing():
    source, target, truth = noisy_pair(nx.powerlaw_cluster_graph(300, 2, 0.7, 0), 0.15)
    table = align(source, target, threads=1)
    pd.testing.assert_frame_equal(table, align(source, target, threads=3))
    hits, confidence = right(table, truth), table["confidence"].to_numpy()
    assert 0.3 < hits.mean() < 0.95
    assert hits[confidence > 0.9].mean() > 0.95
    assert calibration_error(confidence, hits) < 0.06


@pytest.mark.parametrize(("nodes", "seed"), [(12, 0), (20, 2), (40, 4), (200, 6)])
def test_unrelated_networks_get_no_confidence(nodes, seed):
    first, second = (nx.powerlaw_cluster_graph(nodes, 2, 0.5, seed + step) for step in (0, 1))
    result = NetworkPair(first, second, threads=1).result()
    assert result.measures["sure"] == 0 and result.measures["expected"] < 10
    assert nodes < 30 or "single out almost no match" in repr(result)


def test_nodes_that_only_one_network_has_get_no_row_unless_asked():
    whole = from_networkx(nx.powerlaw_cluster_graph(300, 6, 0.6, 0))
    source, target = overlapping(whole, whole, 0.75, np.random.default_rng(0))
    pair, shared = NetworkPair(source, target, threads=1), set(source.names) & set(target.names)
    table = pair.alignment()
    hits = (table["source"] == table["target"]).to_numpy()
    assert pair.result().kinship == "overlapping"
    assert hits.sum() > 0.9 * len(shared) and len(table) < 1.05 * len(shared)
    assert calibration_error(table["confidence"].to_numpy(), hits) < 0.05
    full = replace(pair, complete=True, effort=0.2).alignment()
    assert len(full) == min(len(source), len(target)) and full["target"].is_unique
    assert full["confidence"][~full["source"].isin(shared)].mean() < 0.1


def test_weights_tell_nodes_apart_on_any_scale():
    rng, plain = np.random.default_rng(0), nx.circulant_graph(24, [1, 2, 3])
    source, target = nx.Graph(), nx.Graph()
    for (u, v), weight in zip(plain.edges, rng.random(72), strict=True):
        source.add_edge(u, v, weight=weight)
        target.add_edge(u, v, weight=np.exp(9 * weight + rng.normal(0, 0.2)))
    table = align(source, target, threads=1)
    assert (table["source"] == table["target"]).sum() == 24 and table["confidence"].min() > 0.9
    assert align(plain, plain, threads=1)["confidence"].max() < 0.1


def test_a_misleading_prior_yields_to_the_edges():
    source, target, truth = noisy_pair(nx.powerlaw_cluster_graph(200, 3, 0.3, 0), 0.05)
    wrong = zip(source.names, np.random.default_rng(0).permutation(target.names), strict=True)
    table = align(source, target, prior=dict.fromkeys(list(wrong)[::3], 1), threads=1)
    assert right(table, truth).sum() > 180


def test_symmetric_nodes_share_their_confidence_and_equal_names_do_not_help():
    graph = nx.star_graph(40)
    table = align(graph, graph).set_index("source")
    assert table.loc["0", "confidence"] == 1
    assert table["confidence"].drop("0").to_numpy() == pytest.approx(1 / 40, abs=0.002)
    assert (table.index == table["target"]).sum() < 8


@pytest.mark.parametrize("swapped", [False, True])
def test_the_larger_network_keeps_nodes_unmatched(swapped):
    whole, target, truth = noisy_pair(nx.powerlaw_cluster_graph(200, 5, 0.3, 0), 0.05)
    part = whole.select(np.sort(np.random.default_rng(0).permutation(200)[:150]))
    if swapped:
        table = align(target, part).rename(columns={"source": "target", "target": "source"})
    else:
        table = align(part, target)
    assert right(table, truth).sum() > 135


def test_known_matches_and_a_prior_break_symmetry():
    ring = nx.cycle_graph(12)
    turned = {str(node): str((node + 3) % 12) for node in ring}
    assert align(ring, ring, min_confidence=0.5).empty
    table = align(ring, ring, known={0: 3, 1: 4})
    assert right(table, turned).all()
    assert table["confidence"].iloc[:2].tolist() == [1, 1]
    prior = dict.fromkeys(list(turned.items())[::3], 50) | {("1", "0"): 50, ("x", "y"): 1}
    assert right(align(ring, ring, prior=prior), turned).all()


def test_a_known_match_is_kept_against_the_edges():
    star = nx.star_graph(5)
    assert align(star, star, known={0: 1}).iloc[0].tolist() == ["all", "0", "1", 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"known": {0: 99}}, "`0` and `99` are not"),
        ({"known": {0: 1, 2: 1}}, "already has another match"),
        ({"prior": {(0, 1): -1}}, "not a number of 0 or more"),
        ({"prior": {("x", "y"): 1}}, "neither this nor any later row"),
        ({"known": {0: 1}, "method": "features"}, "uses neither"),
        ({"prior": "one.fasta"}, "or two FASTA files"),
        ({"method": "features", "min_confidence": 0.5}, "gives no confidences"),
        ({"method": "magic"}, "no method"),
    ],
)
def test_bad_evidence(options, message):
    with pytest.raises(InputError, match=message):
        align(nx.path_graph(4), nx.path_graph(4), **options)


def test_similarity_ranks_the_true_match_first():
    source, target, truth = noisy_pair(nx.gnm_random_graph(60, 240, 0), 0.1)
    top, every = similarity(source, target, top=3), similarity(source, target, top=None)
    assert (len(top), len(every)) == (180, 3600)
    assert top["similarity"].tolist() == every.groupby("source").head(3)["similarity"].tolist()
    assert right(top.groupby("source").head(1), truth).all()


def test_the_chain_samples_the_posterior_that_enumeration_gives():
    networks = from_networkx(nx.path_graph(4)), from_networkx(nx.bull_graph())
    graphs = tuple(GradedNetwork(network, np.ones(len(network), bool)) for network in networks)
    prior = Prior(
        *networks, sparse.csr_array(([1.0], ([0], [3])), (4, 5)), np.zeros((0, 2), int), 1
    )
    likelihood = edge_likelihood(graphs, np.array([0.7]))._replace(eagerness=0.3)
    chain = Chain(graphs, prior, np.arange(4), np.zeros(0, int), np.random.default_rng(0))
    chain.use(likelihood, 2)
    sampled, exact = np.zeros((2, 4, 6))
    for _ in range(8000):
        chain.move(3000, exact=True)
        sampled[range(4), chain.match] += 1
    own, other = (network.flat.toarray() for network in networks)
    for match in map(np.array, set(permutations([0, 1, 2, 3, 4, -1, -1, -1, -1], 4))):
        rows = np.flatnonzero(match >= 0)
        theirs = other[np.ix_(match[rows], match[rows])]
        edges = (own[np.ix_(rows, rows)] * theirs).sum() / 2 - 0.22 * theirs.sum() / 2
        alike = special.comb(4, len(rows)) * special.perm(5, len(rows))
        exact[range(4), match] += (
            np.exp(2 * edges + 1.4 * (match[0] == 3) + 0.3 * len(rows)) / alike
        )
    assert sampled / sampled[0].sum() == pytest.approx(exact / exact[0].sum(), abs=0.025)


def test_lookalikes_are_the_orbits_of_a_tree():
    tree = nx.random_labeled_tree(14, seed=3)
    network = from_networkx(tree)
    kinds = dict(zip(map(int, network.names), lookalikes(network), strict=True))
    exchanged = {pair for same in nx.vf2pp_all_isomorphisms(tree, tree) for pair in same.items()}
    assert {(u, v) for u in tree for v in tree if kinds[u] == kinds[v]} == exchanged


def test_the_disease_multiplex_comes_near_its_ceiling(real_data):
    network = read_mnhd(real_data / "alignment/mnhd/DSG_network_from_OMIM.csv", multiplex=True)
    source, target, truth = noisy_pair(network, 0.05)
    table = align(source, target, effort=0.3, threads=1)
    assert 0.75 < right(table, truth).mean() < 0.83
    assert calibration_error(table["confidence"].to_numpy(), right(table, truth)) < 0.05
