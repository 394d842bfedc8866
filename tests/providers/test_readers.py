import gzip
import io
import math

import numpy as np
import obonet
import pytest
from Bio.UniProt import GOA
from hypothesis import given
from hypothesis import strategies as st
from providers import samples
from providers.loopback import WEB_PAGE
from providers.samples import gaf_row, gene

from nonet.errors import InputError
from nonet.providers import go, pdb, reading
from nonet.providers.biogrid import read_biogrid
from nonet.providers.string_db import combined_score, read_string
from nonet.providers.uniprot import read_uniprot

A = gene(1, "NA", entrez=11, synonyms="007|1E10")
B, C, VIRAL = gene(2, "B"), gene(10, "C"), gene(4, "tat", taxon=11676)
TABLE = samples.biogrid((A, B), (B, A), (B, C, "genetic"), (VIRAL, A), (A, VIRAL), (C, C))
FLAT_FILE = b"""\
ID   ONE_HUMAN               Reviewed;          12 AA.
AC   P00001; Q00001;
AC   Q00002;
DE   RecName: Full=tRNA (Cys) ligase {ECO:0000305};
DE   AltName: Full=Another name;
GN   Name=ONE {ECO:0000303|PubMed:1,
GN   ECO:0000312|HGNC:HGNC:1}; Synonyms=UNO, EINS;
GN   and
GN   Name=TWIN; OrderedLocusNames=YAL001C;
OX   NCBI_TaxID=9606 {ECO:0000312|Proteomes:UP1};
CC   -!- WEB RESOURCE: URL="https://127.0.0.1//";
DR   PDB; 1ABC; X-ray; 2.10 A; A/C=1-12.
DR   PDB; 2XYZ; NMR; -; A=1-12.
DR   BioGrid; 198188; 12.
DR   BioGRID-ORCS; 7157; 1 hit in 2 CRISPR screens.
DR   STRING; 9606.ENSP00000269305; -.
DR   Ensembl; ENST00000269305.9; ENSP00000269305; ENSG00000141510. [P00001-1]
DR   GeneID; 7157; -.
DR   Pfam; PF00870; P53; 1.
SQ   SEQUENCE   12 AA;  1000 MW;  0000000000000000 CRC64;
     MEEPQSDPSV EP
//
ID   TAT_VIRUS               Reviewed;           3 AA.
AC   P00002;
OX   NCBI_TaxID=96060;
OH   NCBI_TaxID=9606; Homo sapiens (Human).
SQ   SEQUENCE   3 AA;  300 MW;  0000000000000000 CRC64;
     MKV
//
ID   BARE_HUMAN              Reviewed;           3 AA.
AC   P00003;
OX   NCBI_TaxID=9606;
SQ   SEQUENCE   3 AA;  300 MW;  0000000000000000 CRC64;
     MKV
//
"""
TAR = samples.tarred({"README": b"x", "uniprot_sprot.dat.gz": gzip.compress(FLAT_FILE)})


def human_pairs(path, ledger, **changes):
    settings = {"taxon": 9606, "organism": "Homo_sapiens", "types": ["physical"]} | changes
    return read_biogrid(path, **settings, ledger=ledger)


def human_entries(path, ledger):
    return read_uniprot(path, taxon=9606, network="biogrid", ledger=ledger)


def human_rows(path, ledger):
    return go.read_annotations(path, taxon=9606, ledger=ledger)


@given(
    st.lists(st.text("ab>/", max_size=5), max_size=20),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([b"\n", b"\n>", b"\n//"]),
    st.integers(1, 9),
)
def test_blocks_lose_nothing_wherever_reads_end(lines, line_end, separator, size):
    class Trickle(io.BytesIO):
        def read(self, _):
            return super().read(size)

    parts = reading.blocks(Trickle(line_end.join(lines).encode()), "name", separator)
    assert separator.join(parts) == "\n".join(lines).encode()


def test_an_endless_line_is_refused(saved, ledger):
    with pytest.raises(InputError, match="longer than 8 MB"):
        human_rows(saved(gzip.compress(samples.gaf() + b"x" * 2**25, 1)), ledger)


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        gzip.compress(TABLE),
        b"\xef\xbb\xbf" + TABLE.replace(b"\n", b"\r\n") + b"\r\n",
        TABLE.replace(b"Interactor", b"interactor").rstrip(),
        samples.zipped({"mine.txt": TABLE, "__MACOSX/._mine.txt": b"\0"}),
        samples.biogrid_archive(Homo_sapiens_neanderthalensis=b"", Homo_sapiens=TABLE),
    ],
    ids=["plain", "gzip", "windows", "edited", "zipped by a user", "archive"],
)
def test_biogrid_keeps_physical_rows_within_the_organism(saved, ledger, content):
    read = human_pairs(saved(content), ledger)
    assert read.genes["symbol"].to_numpy()[read.pairs].tolist() == [
        ["NA", "B"],
        ["B", "NA"],
        ["C", "C"],
    ]
    assert read.genes.iloc[0].tolist() == [
        "1",
        "NA",
        ["007", "1E10", "NA"],
        [],
        ["11"],
        ["BioGRID:1"],
    ]
    assert ledger.dropped == {
        ("interaction of another type", ""): 1,
        ("interaction with another organism", ""): 2,
    }


def test_an_unknown_type_of_interaction_is_refused(saved, ledger):
    assert len(human_pairs(saved(samples.biogrid((A, B, "Physical "))), ledger).pairs) == 1
    with pytest.raises(InputError, match="holds 'physcal'"):
        human_pairs(saved(samples.biogrid((A, B), (A, C, "physcal"))), ledger)


def test_biogrid_in_many_blocks_and_with_rival_symbols(saved, ledger, monkeypatch):
    monkeypatch.setattr(reading, "BLOCK", 256)
    table = samples.biogrid((gene(1, "AOLD"), B), *[(A, C)] * 30)
    read = human_pairs(saved(table), ledger)
    assert (len(read.pairs), read.genes["symbol"][0]) == (31, "NA")
    assert "AOLD" in read.genes["synonyms"][0]
    with pytest.raises(InputError, match="line 32: 16 columns where the heading has 17"):
        human_pairs(saved(table[:-13]), ledger)


@pytest.mark.parametrize(
    ("content", "changes", "cause"),
    [
        (WEB_PAGE, {}, "web page"),
        (samples.biogrid_archive(Homo_sapiens=TABLE)[:-60], {}, "truncated"),
        (gzip.compress(TABLE)[:-20], {}, "truncated"),
        (
            TABLE.replace(b"Organism ID Interactor B", b"x"),
            {},
            "line 1: no column 'Organism ID Interactor B'",
        ),
        (samples.biogrid(), {}, "no rows"),
        (TABLE, {"taxon": 4932}, "none of its 6 rows .* taxon 4932"),
        (
            samples.biogrid_archive(Homo_sapiens=TABLE, Zea_mays=b""),
            {"organism": "Homo"},
            "spells it: .*Homo_sapiens",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_biogrid_files(saved, ledger, content, changes, cause):
    with pytest.raises(InputError, match=cause):
        human_pairs(saved(content), ledger, **changes)


def test_real_biogrid_files_agree_with_a_plain_reading(real_data, ledger):
    paths = list((real_data / "formats").glob("BIOGRID-GENE-*"))
    assert paths
    for path in paths:
        rows = [
            line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().splitlines()
        ]
        expected = [r[3:5] for r in rows if r[12] == "physical" and r[15] == r[16] == "9606"]
        read = human_pairs(path, ledger)
        assert read.genes["id"].to_numpy()[read.pairs].tolist() == expected


def test_string_scores_count_the_prior_once():
    # By hand: 0.621 and 0.585 lose the prior (0.6048, 0.5673), combine (0.8290) and regain it.
    scores = np.array([[0.621, 0.7, 0.0], [0.585, 0.0, 0.0]])
    assert combined_score(scores) == pytest.approx([0.836, 0.7, 0.041], abs=5e-4)


def test_string_uses_only_the_chosen_channels(saved, ledger):
    links = samples.text(
        "protein1 protein2 coexpression experimental database textmining combined_score",
        "1.A 1.B 0 400 0 0 400",
        "1.A 1.C 300 300 0 0 489",
        "1.B 1.C 0 399 900 900 993",
    )
    names = samples.text("#string_protein_id\tpreferred_name", "1.A\ta", "1.B\tb", "1.C\tc")
    settings = {"channels": ["coexpression", "experimental"], "min_score": 0.4, "ledger": ledger}
    read = read_string(saved(links), saved(names, "names"), **settings)
    assert read.genes["symbol"].to_numpy()[read.pairs].tolist() == [["a", "b"], ["a", "c"]]
    with pytest.raises(InputError, match=r"lacks 1 linked proteins, such as 1\.C"):
        read_string(saved(links), saved(names[:-6], "names"), **settings)
    with pytest.raises(InputError, match="no column 'coexpression'"):
        read_string(saved(b"protein1 protein2 combined_score\n"), "names", **settings)


@pytest.mark.parametrize(
    "content", [FLAT_FILE, gzip.compress(FLAT_FILE), TAR], ids=["dat", "gz", "tar"]
)
def test_the_flat_file_gives_the_entries_of_the_organism(saved, ledger, content):
    entries = human_entries(saved(content), ledger)
    assert entries[["accession", "secondary", "sequence"]].to_numpy().tolist() == [
        ["P00001", ["Q00001", "Q00002"], "MEEPQSDPSVEP"],
        ["P00003", [], "MKV"],
    ]


def test_table_and_flat_file_give_the_same_entry(saved, ledger):
    table = samples.uniprot_table(
        {
            "accession": "P00001",
            "protein_name": "tRNA (Cys) ligase (EC 6.1.1.-) (Ligase (short)) [Cleaved into: Part]",
            "gene_primary": "ONE; TWIN; ",
            "gene_synonym": "UNO EINS; ",
            "gene_oln": "; YAL001C",
            "xref_biogrid": "198188 [P00001-2];",
            "xref_string": "9606.ENSP00000269305;",
            "xref_geneid": "7157;",
            "xref_ensembl_full": '"ENST00000269305.9; ENSP00000269305; ENSG00000141510.";',
            "xref_pdb": "1ABC;2XYZ;",
            "xref_pfam": "PF00870;",
            "sequence": "MEEPQSDPSVEP",
        },
        {"accession": "P00001-2"},
        {"accession": "P00004", "reviewed": "unreviewed"},
        {"accession": "P00005", "reviewed": "", "organism_id": "", "sequence": ""},
        {"accession": "P00006", "organism_id": 10090},
    )
    flat = human_entries(saved(FLAT_FILE), ledger).to_dict("records")[0]
    assert human_entries(saved(table), ledger).to_dict("records") == [flat | {"secondary": []}]
    assert sum(ledger.dropped.values()) == 4


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FLAT_FILE[:-8], "truncated"),
        (TAR[:-60], "truncated"),
        (samples.tarred({"uniprot_sprot.dat.gz": gzip.compress(FLAT_FILE)[:-9]}), "truncated"),
        (samples.tarred({"README": b"x"}), "holds no uniprot_sprot.dat.gz"),
        (samples.uniprot_table({}).replace(b"BioGRID", b"x"), "no column 'BioGRID'"),
        (
            samples.uniprot_table({"accession": "P00001"}, taxon=1),
            "no reviewed entry of taxon 9606",
        ),
        (samples.uniprot_table({"accession": "../P00001"}), "not a UniProt accession"),
        (samples.uniprot_table({"accession": "P00001", "reviewed": "yes"}), "holds .yes."),
        (
            samples.uniprot_table({}) + b"\nError encountered when streaming data.",
            "line 4: .*Error encountered",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_uniprot_files(saved, ledger, content, cause):
    with pytest.raises(InputError, match=cause):
        human_entries(saved(content), ledger)


def test_chains_are_proteins_under_either_kind_of_id(saved, ledger):
    content = (
        samples.seqres(_1abc_A="MKV", _1abc_a="MK", _9zzz_A="M", _pdb_00002xyz_AA="MV")
        + b">1abc_D mol:na length:3  DNA\n0C9\n"
        + b">1abc_E mol:protein length:  EMPTY\n\n"
        + b">pdb_1000axyz_1 mol:protein length:4  WRAPPED\nMK\nVL\n"
    )
    chains = pdb.read_chains(saved(content), ["1abc", "2xyz", "pdb_1000axyz"], ledger=ledger)
    assert chains.to_numpy().tolist() == [
        ["1abc", "A", "MKV"],
        ["1abc", "a", "MK"],
        ["2xyz", "AA", "MV"],
        ["pdb_1000axyz", "1", "MKVL"],
    ]
    with pytest.raises(InputError, match="has 2 residues"):
        pdb.read_chains(saved(content[:-3]), ["pdb_1000axyz"], ledger=ledger)


def test_a_cut_sequence_index_is_noticed_whichever_entry_is_last(saved, ledger):
    content = samples.seqres(_1abc_A="MKV", _9zzz_A="MKVL")
    with pytest.raises(InputError, match="has 2 residues"):
        pdb.read_chains(saved(content[:-3]), ["1abc"], ledger=ledger)


def test_resolutions_are_the_best_known_and_never_negative(saved):
    rows = [
        ("1E10", 2.5),
        ("2R24", 2.194),
        ("2R24", 1.752),
        ("2R24", -1),
        ("1NMR", "-1.00"),
        ("3ABC", ""),
    ]
    expected = {"1e10": 2.5, "2r24": 1.752, "1nmr": math.nan, "3abc": math.nan}
    assert pdb.read_resolutions(saved(samples.resolutions(*rows))) == pytest.approx(
        expected, nan_ok=True
    )


def test_entry_templates():
    template = "{id} {ID} {middle} {long_id} {other}"
    assert pdb.entry_location(template, "1abc") == "1abc 1ABC ab pdb_00001abc {other}"
    assert pdb.entry_id("../1abc") == ""


def test_the_ontology_agrees_with_obonet(saved):
    graph = obonet.read_obo(io.StringIO(samples.ONTOLOGY.decode()))
    titles = dict(graph.nodes(data="name"))
    hierarchy = go.read_ontology(saved(samples.ONTOLOGY)).hierarchy
    assert "".join(hierarchy.aspects) == "PPPPPF"
    assert dict(zip(hierarchy.terms, hierarchy.titles, strict=True)) == titles
    assert set(zip(*hierarchy.terms[np.array(hierarchy.parents.nonzero())], strict=True)) == {
        (a, b) for a, b, kind in graph.edges if a in titles and kind in ("is_a", "part_of")
    }


def test_an_ontology_that_lacks_a_parent_is_refused(saved):
    content = samples.ONTOLOGY.replace(f"id: {samples.ROOT}".encode(), b"id: GO:9")
    with pytest.raises(InputError, match=f"cut short.*{samples.ROOT}"):
        go.read_ontology(saved(content))


def test_gaf_rows_of_either_version(saved, ledger):
    content = samples.gaf(
        gaf_row("P00001", "GO:1", relation=""),
        gaf_row("P00002", "GO:1", relation="NOT").rstrip(),
        "!a comment among the rows",
        gaf_row(("MGI", "MGI:7"), "GO:1", relation="NOT|involved_in", taxon="taxon:9606|taxon:1"),
        gaf_row(("SGD", "S01"), "GO:1", relation="a_new_notable_relation"),
        gaf_row("P00003", "GO:1", taxon="taxon:96060|taxon:9606"),
        gaf_row("P00004", "GO:1", aspect="F"),
    )
    assert human_rows(saved(content), ledger)[["gene", "negated"]].to_numpy().tolist() == [
        ["UniProtKB:P00001", False],
        ["UniProtKB:P00002", True],
        ["MGI:7", True],
        ["SGD:S01", False],
        ["UniProtKB:P00004", False],
    ]
    with pytest.raises(InputError, match="line 9: 13 columns"):
        human_rows(saved(content[:-25]), ledger)
    with pytest.raises(InputError, match="none of its 1 annotations is of taxon 9606"):
        human_rows(saved(samples.gaf(gaf_row("P00001", "GO:1", taxon="taxon:10090"))), ledger)


def test_a_real_gaf_agrees_with_biopython(real_data, ledger, saved):
    with gzip.open(real_data / "human/goa_human_2019-01-14.gaf.gz", "rb") as file:
        path = saved(b"".join(file.readlines(2_000_000)))
    with path.open() as file:
        expected = [
            [f"{r['DB']}:{r['DB_Object_ID']}", r["GO_ID"], r["Evidence"], "NOT" in r["Qualifier"]]
            for r in GOA.gafiterator(file)
        ]
    found = human_rows(path, ledger)[["gene", "term", "evidence", "negated"]]
    assert found.to_numpy().tolist() == expected and found["negated"].any()
