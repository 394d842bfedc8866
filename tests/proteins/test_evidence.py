import numpy as np
import pandas as pd
import pytest
from providers import samples
from providers.samples import gene, text

from nonet.errors import InputError
from nonet.graph.edges import adjacency_from_edges, edges_of
from nonet.graph.non import Level, NetworkOfNetworks
from nonet.proteins.evidence import Cut, evidence_parts

NAMES = list("ABCDE")
A, B, C, D, E = (gene(key, name) for key, name in enumerate(NAMES))
REFERENCES = pd.DataFrame(
    {
        "id": list("01234"),
        "entrez": [["10"], ["11"], ["12", "13"], [], ["14"]],
        "string": [["1.A"], ["1.A"], [], [], ["1.RETIRED"]],
        "pfam": [["PF2", "PF1"], [], ["PF2"], [], []],
    }
)
PAPERS = "#tax_id\tGeneID\tPubMed_ID"
FILES = {
    "biogrid": samples.biogrid(
        (A, B, "physical", "Early (2019)", "PUBMED:900"),
        (B, A, "physical", "Again (2022)", "PUBMED:901"),
        (B, C, "physical", "Spring (2020)", "PUBMED:100"),
        (C, D, "physical", "Winter (2020)", "PUBMED:101"),
        (D, E, "physical", "Later (2021)", "DOI:10.1/2"),
        (A, E),
        (A, C, "genetic", "Early (2001)", "PUBMED:1"),
        (A, D, "genetic", "Later (2021)", "PUBMED:500"),
        (A, gene(9, "OUTSIDE"), "genetic"),
    ),
    "publications": text(
        PAPERS, "9606\t10\t100", "9606\t12\t100", "9606\t13\t100", "9606\t11\t101", "1\t14\t7"
    ),
    "string": text(
        "protein1 protein2 coexpression textmining",
        "1.A 1.C 800 0",
        "1.C 1.A 800 0",
        "1.C 1.E 149 900",
        "1.C 1.OUTSIDE 999 999",
    ),
    "string_proteins": text("#string_protein_id\tpreferred_name", "1.A\tD", "1.C\tC", "1.E\tE"),
}
SOURCES = ["publications", "domains", "genetic", "string_coexpression", "string_textmining"]
CUT = Cut("2020-09-23", 100)


@pytest.fixture
def gather(tmp_path):
    def gather(cut=CUT, sources=SOURCES, **more):
        for name, content in (FILES | more).items():
            (tmp_path / name).write_bytes(content)
        ring = adjacency_from_edges(np.array([[0, 1], [1, 2], [2, 3], [3, 4], [0, 4]]), 5)
        return evidence_parts(
            {name: tmp_path / name for name in FILES | more},
            pd.DataFrame({"symbol": NAMES}),
            REFERENCES,
            NetworkOfNetworks((Level.single(ring),), np.array(NAMES)),
            cut,
            sources=sources,
            taxon=9606,
            organism="Homo_sapiens",
            types=["physical"],
        )

    return gather


def links(matrix):
    assert not (matrix != matrix.T).nnz
    return {NAMES[a] + NAMES[b]: round(float(matrix[a, b]), 3) for a, b in edges_of(matrix)}


def sets(source):
    members = source.values.T.toarray()
    return {
        name: "".join(np.array(NAMES)[row])
        for name, row in zip(source.columns, members, strict=True)
    }


def test_each_source_lands_on_the_right_nodes(gather):
    parts = gather(None)
    assert set(parts) == {f"evidence/{name}" for name in SOURCES}
    assert sets(parts["evidence/domains"]) == {"PF1": "A", "PF2": "AC"}
    assert sets(parts["evidence/publications"]) == {"PMID:100": "AC", "PMID:101": "B"}
    assert links(parts["evidence/genetic"].values) == {"AC": 1, "AD": 1}
    # A and B are one protein. D only has the symbol that STRING gives to it.
    assert links(parts["evidence/string_coexpression"].values) == {"AC": 0.8, "BC": 0.8}
    assert links(parts["evidence/string_textmining"].values) == {"CE": 0.9}
    assert parts["evidence/string_textmining"].group == "literature"
    assert gather(None, sources=[]) == {}


def test_nothing_later_than_the_cut_is_in_the_earlier_parts(gather):
    parts = gather()
    assert list(links(parts["earlier/network"].top.adjacency)) == ["AB", "AE", "BC"]
    assert list(links(parts["earlier/evidence/genetic"].values)) == ["AC"]
    assert sets(parts["earlier/evidence/publications"]) == {"PMID:100": "AC"}
    assert not parts["earlier/evidence/string_textmining"].values.nnz
    facts = parts["earlier/facts"]
    assert facts["undated"] == ["network", "sequences", "structures", "domains", SOURCES[3]]
    assert facts["dated_interactions"] == pytest.approx(5 / 6, abs=1e-3)


def test_earlier_papers_come_from_their_own_file_or_are_none(gather):
    no_citations = Cut(CUT.date, 0)
    assert not sets(gather(no_citations)["earlier/evidence/publications"])
    parts = gather(no_citations, earlier_publications=text(PAPERS, "9606\t14\t100"))
    assert sets(parts["earlier/evidence/publications"]) == {"PMID:100": "E"}
    assert "BC" in links(parts["earlier/network"].top.adjacency)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"earlier_publications": text(PAPERS, "9606\t14\t999")}, "has later papers"),
        ({"publications": text(PAPERS, "1\t14\t7")}, "no paper on taxon 9606"),
        ({"string_proteins": text("string_protein_id\tpreferred_name", "2.X\tx")}, "none of the"),
    ],
)
def test_files_that_do_not_fit(gather, files, cause):
    with pytest.raises(InputError, match=cause):
        gather(**files)
