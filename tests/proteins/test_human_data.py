"""The counts that a separate implementation found in the real human data."""

import pandas as pd

from nonet.config.study import load_config
from nonet.dataset.dataset import Dataset
from nonet.evaluation.paper import paper_tasks
from nonet.graph.tasks import NEGATIVE, POSITIVE
from nonet.io.ledger import Ledger
from nonet.proteins.identifiers import identify
from nonet.proteins.interactions import interaction_network
from nonet.proteins.labels import node_annotations
from nonet.proteins.names import OUTSIDE, place
from nonet.providers.biogrid import read_biogrid
from nonet.providers.go import read_ontology
from nonet.providers.uniprot import read_uniprot


def test_network_mapping_and_tasks(real_data):
    folder, ledger, config = real_data / "human", Ledger("test"), load_config({"name": "human"})
    human = {"taxon": 9606, "ledger": ledger}
    archive = folder / "BIOGRID-ORGANISM-4.4.203.tab3.zip"
    pairs = read_biogrid(archive, organism="Homo_sapiens", types=["physical"], **human)
    network, genes = interaction_network(pairs, largest_component=True, ledger=ledger)
    assert (network.top.nodes, network.top.edges) == (16_690, 543_634)

    uniprot = read_uniprot(folder / "uniprot_human_reviewed.tsv.gz", network="biogrid", **human)
    paper = identify(genes, uniprot, network="biogrid", rule="paper", ledger=ledger)
    assert len(paper.entries) == 15_481

    best = identify(genes, uniprot, network="biogrid", rule="best", ledger=Ledger("test"))
    accessions = best.nodes.set_index("name")["accession"]
    assert (accessions.iloc[paper.entries.index] == paper.entries["accession"].to_numpy()).all()
    on_symbol = [name for reason, name in ledger.dropped if "its symbol" in reason]
    assert (accessions[on_symbol] != "").mean() > 0.99
    expected = {"GBA1": "P04062", "RIGI": "O95786", "ERCC6": "Q03468", "CDKN2A": "P42771"}
    placed = place([*expected, "HRH2", "MIF"], best.nodes, best.outsiders)
    assert accessions.iloc[placed["node"][:4]].tolist() == list(expected.values())
    assert placed["how"][4:].tolist() == [OUTSIDE] * 2

    ontology = read_ontology(folder / "go-basic_2021-12-15.obo.gz")
    gaf, codes = folder / "goa_human_2020-09.gaf.gz", config["labels"]["evidence"]
    chains = pd.read_csv(folder / "expected_chains.tsv", sep="\t").query("listed_by_uniprot == 1")
    solved = paper.entries.index[paper.entries["accession"].isin(chains["accession"])]
    parts = {
        "facts": {"name": "human"},
        "nodes": paper.nodes,
        "hierarchy": ontology.hierarchy,
        "annotations": node_annotations(gaf, paper.keys, ontology, evidence=codes, **human).table,
        "with_inner": pd.DataFrame({"node": solved}),
    }
    labels = paper_tasks(Dataset(parts), config).labels
    assert (labels == NEGATIVE).sum(axis=0).tolist() == [28] * 30
    assert (labels == POSITIVE).sum(axis=0).max() == 117
