from functools import cache

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import logit
from scipy.stats import false_discovery_control, hypergeom
from sklearn.metrics import average_precision_score, roc_auc_score
from threadpoolctl import threadpool_limits
from toy_study import FAMILY, MEMBERS, NAMES, changed, toy_data, toy_model

import nonet
from nonet.errors import InputError
from nonet.prediction.gene_list import WITHOUT_HINDSIGHT, rank_genes, rank_sets, subnetwork
from nonet.prediction.lists.enrichment import log_upper_tail
from nonet.prediction.lists.folds import Seeds
from nonet.prediction.lists.geometry import network_arrays
from nonet.prediction.lists.network import NetworkExpert
from nonet.prediction.lists.placing import Sequences

MODULE = NAMES[MEMBERS["module2"]]


def found_again(ranking, hidden):
    return roc_auc_score(ranking.hits["symbol"].isin(hidden), ranking.hits["score"])


def named(graph):
    return nx.relabel_nodes(graph, lambda node: f"N{node:03d}")


@cache
def one_family():
    """Every protein is a homologue of every other, and all share one paper."""
    names = [f"N{node:03d}" for node in range(60)]
    data = nonet.Dataset.from_networkx(
        named(nx.gnm_random_graph(60, 150, seed=0)),
        labels={name: f"class{number % 2}" for number, name in enumerate(names)},
        sequences=dict.fromkeys(names, "MKVLAAGIVGLLLAQW"),
        sets={"family": {"all": names}},
    )
    bits = sparse.csr_array(200 * (1 - np.eye(60, dtype=np.float32)))
    hits = {"bits": bits, "self_bits": np.full(60, 250.0)}
    return nonet.Model.fit(changed(data, sequence_hits=hits), threads=1)


def bare(graph):
    return lambda: nonet.Dataset.from_networkx(named(graph))


AWKWARD = {
    "one family": one_family,
    "star": bare(nx.star_graph(59)),
    "two cliques": bare(nx.disjoint_union(nx.complete_graph(30), nx.complete_graph(30))),
    "sparse and large": bare(nx.barabasi_albert_graph(900, 2, seed=0)),
    "complete": bare(nx.complete_graph(60)),
}


@pytest.mark.parametrize("with_negatives", [False, True])
@pytest.mark.parametrize("shape", AWKWARD)
def test_random_lists_are_at_chance(shape, with_negatives):
    aurocs, trusted, known = [], [], AWKWARD[shape]()
    rng, names = np.random.default_rng(0), getattr(known, "data", known).names
    for _ in range(16):
        negatives, others = np.split(rng.permutation(names), [18 * with_negatives])
        sets = {str(number): rng.choice(others, 12, replace=False) for number in range(3)}
        for ranking in rank_sets(known, sets, negatives if with_negatives else None).values():
            table = ranking.table
            table = table[table["known"] | table.get("negative", True)]
            aurocs.append(roc_auc_score(table["known"], table["score"]))
            trusted.append(ranking.beats_degree)
    assert np.mean(aurocs) == pytest.approx(0.5, abs=0.05)
    assert np.mean(trusted) <= 0.1


def test_long_random_lists_gain_nothing_from_fitted_weights():
    rng, graph = np.random.default_rng(0), named(nx.random_regular_graph(2, 6000, seed=0))
    names = list(graph)
    sets = {
        f"noise{n}": {str(s): rng.choice(names, 300).tolist() for s in range(40)} for n in range(12)
    }
    data = nonet.Dataset.from_networkx(graph, sets=sets)
    rankings = rank_sets(data, {str(n): rng.choice(names, 250, replace=False) for n in range(8)})
    aurocs = [roc_auc_score(r.table["known"], r.table["score"]) for r in rankings.values()]
    assert np.mean(aurocs) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    ("members", "source", "link"),
    [
        (MEMBERS["module2"], "network", "interacts"),
        (FAMILY < 8, "sequence", "homologue"),
        (MEMBERS["cited"], "publications", "cited together"),
    ],
)
def test_hidden_members_are_found_through_the_source_that_holds_them(members, source, link):
    given, hidden = NAMES[members][::2], NAMES[members][1::2]
    ranking = toy_model().rank_genes(given, evidence="network,sequence,literature")
    assert found_again(ranking, hidden) > 0.93
    best = ranking.hits.head(10)
    assert (best["source"].mode()[0], best["link"].mode()[0]) == (source, link)
    assert set(best["because"].str.split(", ").explode()) <= set(given)
    assert ranking.beats_degree
    assert ranking.hits.loc[ranking.hits["above_cut"], "symbol"].isin(hidden).mean() > 0.7


def test_a_gene_that_is_said_to_interact_does():
    table = rank_genes(toy_data(), MODULE[:30], evidence="network").table
    pairs = table.loc[table["link"] == "interacts", "because"].str.split(", ").explode()
    assert len(pairs) > 100
    assert (
        toy_data().network.top.adjacency[pairs.index, np.searchsorted(NAMES, pairs.tolist())].all()
    )


def test_the_share_of_the_literature_is_stated():
    cited = NAMES[MEMBERS["cited"]][:40]
    ranking = toy_model().rank_genes(cited)
    assert ranking.aupr[WITHOUT_HINDSIGHT] < ranking.aupr["ranking"] / 2
    fresh = toy_model().rank_genes(cited, evidence="network,sequence,structure")
    assert ranking.aupr[WITHOUT_HINDSIGHT] == pytest.approx(fresh.aupr["ranking"], abs=0.02)
    assert WITHOUT_HINDSIGHT not in fresh.aupr and not fresh.beats_degree
    known, score = ranking.table["known"], ranking.table["score"]
    assert ranking.aupr["ranking"] == pytest.approx(average_precision_score(known, score))


def test_a_list_of_hubs_is_no_better_than_degree():
    graph = named(nx.barabasi_albert_graph(500, 3, seed=0))
    hubs = sorted(graph, key=graph.degree, reverse=True)[:40:2]
    ranking = rank_genes(nonet.Dataset.from_networkx(graph), hubs)
    assert ranking.aupr["ranking"] > 3 * ranking.aupr["chance"]
    assert "no better than degree" in ranking.verdict[-1] and not ranking.table["above_cut"].any()


def test_negatives_push_their_like_down():
    genes = np.r_[MODULE[:12], NAMES[MEMBERS["module3"]][:12]]
    rivals = NAMES[MEMBERS["module3"]]
    plain, against = (
        rank_genes(toy_data(), genes, n, evidence="network") for n in (None, rivals[12:50])
    )
    assert found_again(against, rivals[50:]) < found_again(plain, rivals[50:]) - 0.05
    assert found_again(against, MODULE[12:]) > 0.9
    assert against.table["negative"].sum() == 38


@threadpool_limits.wrap(1)
def test_the_benchmarks_shortcut_gives_the_scores_of_a_bare_network():
    weights, genes = toy_data().network.top.weighted, np.flatnonzero(MEMBERS["module2"])[:20]
    expert = NetworkExpert(weights, network_arrays(weights), genes)
    (votes,) = expert.votes([Seeds(genes, np.arange(20) // 2, 10)])
    direct = votes.opinions(1 - np.eye(1, 10, 9, dtype=np.float32))[0, 0]
    hits = rank_genes(toy_data(), NAMES[genes[:18]], evidence="network").hits
    assert np.ptp(logit(hits["score"]) - direct[hits.index]) < 1e-3


def test_the_order_of_the_nodes_does_not_matter():
    graph, scores = nx.powerlaw_cluster_graph(200, 3, 0.5, seed=0), []
    for order in (np.arange(200), np.random.default_rng(0).permutation(200)):
        names = np.char.mod("N%03d", order)
        data = nonet.Dataset.from_networkx(nx.relabel_nodes(graph, dict(enumerate(names.tolist()))))
        scores.append(rank_genes(data, names[50:60]).table.set_index("symbol")["score"][names[60:]])
    np.testing.assert_allclose(*scores, rtol=0.02)


def test_weights_of_edges_count():
    graph, inside = named(nx.complete_graph(40)), {f"N{node:03d}" for node in range(0, 40, 3)}
    for a, b, edge in graph.edges(data=True):
        edge["weight"] = 5 if {a, b} <= inside else 1
    ranking = rank_genes(nonet.Dataset.from_networkx(graph), sorted(inside)[:7])
    assert found_again(ranking, inside) > 0.99


def test_two_halves_of_a_network_beat_either():
    edges = np.array(list(nx.planted_partition_graph(10, 40, 0.12, 0.008, seed=0).edges))
    halves = [named(nx.empty_graph(400)) for _ in range(2)]
    for half, some in zip(halves, (edges[::2], edges[1::2]), strict=True):
        half.add_edges_from(np.char.mod("N%03d", some).tolist())
    modules = np.char.mod("N%03d", np.arange(400)).reshape(10, 40)

    def accuracy(graph, **others):
        data = nonet.Dataset.from_networkx(graph, networks=others)
        rankings = rank_sets(data, {str(n): genes[:20] for n, genes in enumerate(modules)})
        return np.mean(list(map(found_again, rankings.values(), modules)))

    assert accuracy(halves[0], network=halves[1]) > max(map(accuracy, halves)) + 0.015


def test_sets_are_ranked_as_they_are_alone_and_in_any_order(caplog):
    sets = {"one": MODULE[:20], "few": ["G001", "nobody"], "two": NAMES[FAMILY < 3]}
    rankings = toy_model().rank_sets(sets, rows=5)
    assert list(rankings) == ["one", "two"] and "Skipped few: only 1 of the 2 genes" in caplog.text
    alone = toy_model().rank_genes(MODULE[:20][::-1]).table
    table = rankings["one"].table
    assert len(table) == 25 and table["known"].sum() == 20
    pd.testing.assert_frame_equal(table, alone.loc[table.index], rtol=1e-4)


def test_a_short_table_does_not_change_the_verdict():
    whole, short = (toy_model().rank_genes(MODULE[:20], rows=rows) for rows in (None, 1))
    assert f"keeps {whole.hits['above_cut'].sum()} new hits" in whole.verdict[-1]
    assert short.verdict == whole.verdict


def test_a_saved_model_ranks_alike(tmp_path):
    toy_model().save(tmp_path)
    saved, fitted = (m.rank_genes(MODULE[:20]) for m in (nonet.Model.load(tmp_path), toy_model()))
    pd.testing.assert_frame_equal(saved.table, fitted.table, rtol=1e-4)
    pd.testing.assert_frame_equal(saved.enriched, fitted.enriched)


def test_a_users_labels_are_no_evidence():
    graph = named(nx.gnm_random_graph(100, 300, seed=1))
    genes = sorted(graph)[::5]
    ranking = rank_genes(
        nonet.Dataset.from_networkx(
            graph, labels={g: ["odd" if g in genes else "even"] for g in graph}
        ),
        genes,
    )
    assert not ranking.beats_degree and ranking.enriched["term"].tolist() == ["odd"]


def test_enrichment_is_scipys():
    data = toy_data()
    terms = ((data.known.trusted + data.known.weak) @ data.hierarchy.ancestors).toarray()
    genes = np.flatnonzero(MEMBERS["module0"])[:25]
    listed, annotated = terms[genes][terms[genes].any(1)], terms.any(1).sum()
    p_values = hypergeom.sf(listed.sum(0) - 1, annotated, terms.sum(0), len(listed))
    tested = ~data.hierarchy.is_root
    fdr = pd.Series(false_discovery_control(p_values[tested]), data.hierarchy.terms[tested])
    enriched = rank_genes(data, NAMES[genes]).enriched
    assert enriched["term"].tolist() == ["module0", "pair"] == sorted(fdr.index[fdr <= 0.05])
    np.testing.assert_allclose(enriched["fdr"], fdr[enriched["term"]], rtol=1e-6)


def test_the_hypergeometric_tail_holds_for_long_lists():
    shared, sizes = np.array([2, 40, 2510, 5000]), np.array([3, 100, 10_000, 12_000])
    expected = hypergeom.logsf(shared - 1, 20_000, sizes, 5000)
    np.testing.assert_allclose(log_upper_tail(shared, sizes, 5000, 20_000), expected, rtol=1e-6)


def test_an_explanation_adds_up_to_the_score():
    genes = NAMES[FAMILY < 8][::2]
    hit = toy_model().rank_genes(genes).hits.iloc[0]
    why = toy_model().explain_gene(hit["symbol"], genes)
    assert why.score == pytest.approx(hit["score"]) and why.status == "unlisted"
    assert sum(why.parts.values()) == pytest.approx(logit(hit["score"]))
    assert max(why.sources, key=why.parts.get) == hit["source"]
    assert hit["because"].split(", ")[0] in set(why.drivers["symbol"]) <= set(genes)


def test_another_species_is_matched_by_sequence():
    sequences = toy_data().nodes["sequence"]
    mutated = Sequences({f"m{node}": "W" + sequences[node][1:-5] + "CCCCC" for node in (7, 8, 9)})
    ranking = toy_model().rank_genes(Sequences(mutated | {"alien": "ACDEFGHIKL" * 6}))
    assert ranking.placements["symbol"].tolist() == ["G007", "G008", "G009", ""]


def test_another_species_names_are_never_taken_for_aliases():
    nodes = toy_data().nodes.copy()
    nodes.loc[:3, "symbol"], nodes.loc[9, "synonyms"] = ["ATM", "CAT", "KIT", "MYC"], "CAR2"
    data = changed(toy_data(), nodes=nodes)
    assert rank_genes(data, ["ATM", "CAT", "KIT", "CAR2"]).table["known"].sum() == 4
    assert rank_genes(data, ["Atm", "Cat", "Kit", "Car2"]).table["known"].sum() == 3
    with pytest.raises(InputError, match=r"another species.*FASTA"):
        rank_genes(data, [f"ENSMUSG0000005955{n}" for n in range(4)])


@pytest.mark.parametrize(
    ("genes", "negatives", "message"),
    [
        (["G001", "G002", "ALONE1"], None, "only 2 of the 3 genes.*Not in the network: ALONE1"),
        ([], None, "only 0 of the 0 genes"),
        (NAMES, None, "the whole network"),
        (NAMES[:5], NAMES[4:9], "both a gene and a negative: G004"),
        (NAMES[:5], NAMES[5:7], "only 2 of the 2 negatives"),
    ],
)
def test_lists_that_cannot_be_ranked(genes, negatives, message):
    with pytest.raises(InputError, match=message):
        rank_genes(toy_data(), genes, negatives)


@pytest.mark.parametrize("negatives", [None, ["N003", "N004", "N005"]])
def test_the_smallest_network(negatives):
    data = nonet.Dataset.from_networkx(named(nx.path_graph(6)))
    ranking = rank_genes(data, ["N000", "N001", "N002"], negatives)
    assert ranking.table["score"].between(0, 1).all() and 0 <= ranking.p_value <= 1


@pytest.mark.parametrize("negatives", [None, MODULE[10:40]])
def test_the_subnetwork_has_the_list_and_its_hits(negatives):
    ranking = rank_genes(toy_data(), MODULE[:10], negatives)
    edges = subnetwork(toy_data(), ranking, 5)
    shown = {*MODULE[:10], *ranking.hits["symbol"].head(5)}
    assert {*edges["source"], *edges["target"].dropna()} == shown
    nodes = np.searchsorted(NAMES, sorted(shown))
    assert 2 * edges["target"].count() == toy_data().network.top.adjacency[nodes][:, nodes].nnz
