import math

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from providers import samples

from nonet.errors import InputError
from nonet.graph.edges import edges_of
from nonet.io.ledger import Ledger
from nonet.proteins.candidates import candidate_chains, resolved_entries
from nonet.proteins.identifiers import ELSEWHERE, identify, listed_entries
from nonet.proteins.interactions import interaction_network
from nonet.providers.pairs import Pairs
from nonet.providers.uniprot import read_uniprot


def genes(*symbols, **columns):
    """`columns` give some genes' lists by symbol, as in entrez={"A": ["7"]}."""
    table = pd.DataFrame({"id": map(str, range(len(symbols))), "symbol": symbols, "name": symbols})
    lists = ("synonyms", "accessions", "entrez", "identifiers")
    return table.assign(**{c: [columns.get(c, {}).get(s, []) for s in symbols] for c in lists})


@pytest.fixture
def agree(tmp_path):
    def agree(genes, *entries, rule="best", ledger=None):
        ledger = ledger or Ledger("test")
        (tmp_path / "table").write_bytes(samples.uniprot_table(*entries))
        uniprot = read_uniprot(tmp_path / "table", taxon=9606, network="biogrid", ledger=ledger)
        return identify(genes, uniprot, network="biogrid", rule=rule, ledger=ledger)

    return agree


def entry(number, biogrid, symbol, **more):
    return {"accession": f"P{number:05}", "xref_biogrid": biogrid, "gene_primary": symbol} | more


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1), st.booleans())
def test_the_network_agrees_with_networkx_and_accounts_for_every_row(pairs, largest):
    symbols = list("JCAHEBIDGF")
    graph = nx.Graph((symbols[a], symbols[b]) for a, b in pairs if a != b)
    assume(graph)
    if largest:
        graph = graph.subgraph(min(nx.connected_components(graph), key=lambda c: (-len(c), min(c))))
    ledger = Ledger("test")
    reported = Pairs(genes(*symbols), np.array(pairs))
    network, kept = interaction_network(reported, largest_component=largest, ledger=ledger)
    assert list(network.names) == list(kept["symbol"]) == sorted(graph)
    assert network.names[edges_of(network.top.adjacency)].tolist() == sorted(
        map(sorted, graph.edges)
    )
    counted = sum(count for (_, item), count in ledger.dropped.items() if not item)
    assert counted + network.top.edges == len(pairs)
    assert sorted([*(item for _, item in ledger.dropped if item), *network.names]) == sorted(
        symbols
    )


def test_genes_that_share_a_symbol_stay_apart():
    reported = Pairs(genes("TEC", "TEC", "A"), np.array([[0, 2], [1, 2]]))
    network, _ = interaction_network(reported, largest_component=True, ledger=Ledger("test"))
    assert network.names.tolist() == ["A", "TEC_0", "TEC_1"]


def test_for_the_paper_id_and_symbol_must_agree_one_to_one(agree):
    ledger = Ledger("test")
    network = genes("OK", "NOID", "SPLIT", "H4A", "H4B", "OLD", "TWICE", "CROSS", "YAL001C", "NA")
    entries = agree(
        network,
        entry(0, "0;", "OK"),
        entry(1, "", "NOID"),
        entry(2, "2;", "SPLIT"),
        entry(3, "2;", "OTHER"),
        entry(4, "3;4;", "H4A; H4B"),
        entry(5, "5;", "NEW", gene_synonym="OLD"),
        entry(6, "6;", "TWICE"),
        entry(7, "", "TWICE"),
        entry(8, "7;", "ELSE"),
        entry(9, "", "CROSS"),
        entry(10, "8;", "", gene_oln="YAL001C"),
        entry(11, "9;99;", "NA; NOT_IN_THE_NETWORK"),
        rule="paper",
        ledger=ledger,
    ).entries
    assert entries["accession"].to_dict() == {0: "P00000", 8: "P00010", 9: "P00011"}
    assert {item: reason for reason, item in ledger.dropped} == {
        "NOID": "no reviewed UniProt entry has its id",
        **dict.fromkeys(["SPLIT", "H4A", "H4B"], "its id does not map to UniProt one to one"),
        "OLD": "no reviewed UniProt entry has its symbol",
        "TWICE": "its symbol does not map to UniProt one to one",
        "CROSS": "its id and its symbol map to different UniProt entries",
    }


def test_a_mapping_of_nothing_is_an_error(agree):
    with pytest.raises(InputError, match="None of the network's 1 proteins"):
        agree(genes("A"), entry(0, "", ""))


def test_every_gene_that_can_be_is_mapped_and_none_to_another_genes_entry(agree):
    expected = {
        "OLD": ("NEW", "P00000"),
        "TWO": ("TWO", "P00002"),  # Its product with most structures.
        "H4A": ("H4A", "P00003"),
        "H4B": ("H4B", "P00003"),
        "H4C": ("H4C", "P00003"),
        "BARE": ("BARE", "P00004"),
        "HANDED": ("MOVED", "P00005"),  # P00006 now has this symbol.
        "STALE": ("STALE", "P00008"),
        "TWO-BARE": ("TWO-BARE", ""),  # A read-through gene.
        "NAMESAKE": ("NAMESAKE", ""),
        "PSEUDO": ("PSEUDO", ""),
        "RNA": ("RNA", ""),
    }
    entrez = {
        "H4A": ["42"],
        "H4C": ["44"],
        "HANDED": ["5"],
        "STALE": ["8"],
        "NAMESAKE": ["1"],
        "PSEUDO": ["2"],
    }
    accessions = {"PSEUDO": ["P00010"], "TWO-BARE": ["P00002"], "STALE": ["P00000"]}
    known = agree(
        genes(*expected, entrez=entrez, accessions=accessions),
        entry(0, "0;", "NEW"),
        entry(1, "1;", "TWO", sequence="MKVLLL"),
        entry(2, "1;8;", "TWO", xref_pdb="1ABC;"),
        entry(3, "2;3;4;", "H4A; H4B; H4D", xref_geneid="42;43;44;45;"),
        entry(4, "", "BARE"),
        entry(5, "", "MOVED", xref_geneid="5;"),
        entry(6, "", "HANDED", xref_geneid="6;"),
        entry(8, "", "STALE", xref_geneid="8;"),
        entry(9, "", "NAMESAKE", xref_geneid="9;"),
        entry(10, "", "PARENT", xref_geneid="10;"),
    )
    nodes = known.nodes.set_index("name")
    assert {row.Index: (row.symbol, row.accession) for row in nodes.itertuples()} == expected
    assert nodes["synonyms"]["OLD"] == "OLD"
    assert "44" not in nodes["identifiers"]["H4A"]
    assert known.outsiders[["symbol", "accession", "sequence"]].to_numpy().tolist() == [
        ["H4D", "P00003", "MKV"],
        ["HANDED", "P00006", "MKV"],
        ["PARENT", "P00010", "MKV"],
    ]
    keys = known.keys.groupby("gene")["node"].agg(list)
    assert keys["UniProtKB:P00001"] == keys["UniProtKB:P00002"] == [1]
    assert keys["UniProtKB:P00003"] == [2, 3, 4]
    assert keys["UniProtKB:P00006"] == [ELSEWHERE]
    assert keys["symbol:OLD"] == keys["symbol:NEW"] == [0]
    assert not {"symbol:HANDED", "symbol:RNA"} & set(keys.index)


def test_nodes_carry_all_their_names(agree):
    more = {"gene_synonym": "OLD", "xref_geneid": "7;", "xref_pdb": "1ABC;pdb_00001abc;1E10;"}
    known = agree(
        genes("LOST", "A", "B"),
        entry(1, "1;", "A", xref_mgi="MGI:1;MGI:9;", **more),
        entry(2, "2;", "B", xref_mgi="MGI:9;"),
        rule="paper",
    )
    assert known.nodes.to_numpy().tolist()[:2] == [
        ["LOST", "", "LOST", "", "", "", ""],
        ["A", "P00001", "A", "", "OLD", "7|MGI:1|MGI:9", "MKV"],
    ]
    listed = listed_entries(known.entries, ledger=Ledger("test"))
    assert listed.to_numpy().tolist() == [["P00001", "1abc"], ["P00001", "1e10"]]
    keys = dict(known.keys.to_numpy())
    assert keys == {"MGI:1": 1, "UniProtKB:P00001": 1, "UniProtKB:P00002": 2}


@pytest.mark.parametrize(
    ("keep_missing", "kept"), [(False, ["1abc"]), (True, ["1abc", "1new", "1nmr"])]
)
def test_the_resolution_filter(keep_missing, kept):
    ledger = Ledger("test")
    resolutions = {"1abc": 2.99, "2abc": 3.0, "1nmr": math.nan, "1dna": 1.0}
    listed = pd.DataFrame({"accession": "P00001", "entry": [*resolutions, "1new"]})
    passed = resolved_entries(
        listed, resolutions, below=3, keep_missing=keep_missing, ledger=ledger
    )
    chains = pd.DataFrame({"entry": passed.index.drop("1dna")[::-1], "chain": "A", "sequence": "M"})
    candidates = candidate_chains(chains, passed, ledger=ledger)
    assert candidates["entry"].tolist() == kept
    assert candidates["resolution"][0] == 2.99
    assert {item for _, item in ledger.dropped} == set(listed["entry"]) - set(kept)
