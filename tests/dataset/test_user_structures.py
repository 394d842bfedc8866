"""A user's folder of structures or of edge lists, and their sequences."""

import numpy as np
import pytest
from made_structures import SEQUENCE, helix, text

from nonet.dataset.user_sequences import node_table
from nonet.dataset.user_structures import inner_level
from nonet.errors import InputError
from nonet.graph.edges import edges_of
from nonet.io.ledger import Ledger

NAMES = np.array(["007", "EGFR", "NA", "P04637", "Zoë"])
OTHER = "GAVLIGAVLIPPTTYY"
COMPLEX = text(helix(OTHER)) + "TER\n" + text(helix(chain="C", shift=9))
# The first three residues are poorly predicted.
MODEL = text([atom._replace(b=40 if atom.number < 4 else 90) for atom in helix()])


@pytest.fixture
def ledger():
    return Ledger("own")


def dropped(ledger):
    return sorted(item for _, item in ledger.dropped)


@pytest.fixture
def read(tmp_path, ledger):
    def save_and_read(files, sequences=None, **options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
            (tmp_path / name).write_text(content, encoding="utf-8")
        return inner_level(tmp_path, node_table(NAMES, sequences, ledger), ledger, **options)

    return save_and_read


def sequences_of(level):
    letters = level.attributes["amino_acid"]
    return {NAMES[n]: letters[level.parent == n].tobytes().decode() for n in set(level.parent)}


def test_edge_lists(read, ledger):
    # macOS stores an accent apart from its letter.
    files = {"Zoe\u0308.csv": "a,b\nb,c\n", "deep/007.tsv": "1\t2\n", "MYC.tsv": "", ".x": ""}
    level = read(files | {"deep/notes.docx": ""})
    assert level.parent.tolist() == [0, 0, 4, 4, 4]
    assert edges_of(level.adjacency).tolist() == [[0, 1], [2, 3], [3, 4]]
    assert dropped(ledger) == ["MYC.tsv", "deep/notes.docx"]


@pytest.mark.parametrize(
    "content",
    [
        "10\t2\n1\t2\n",
        "source,target\n1,2\n2,10\n",
        "i j\n0 1\n1 9\n",
        "source\ttarget\nA:HIS:2\tA:HIS:10\nA:MET:1\tA:HIS:2\n",
    ],
)
def test_contact_maps_are_in_the_order_of_their_residues(read, content):
    level = read({"NA.txt": content}, {"NA": SEQUENCE})
    assert edges_of(level.adjacency).tolist() == [[0, 1], [1, 2]]
    assert level.attributes["position"].tolist() == [0, 1, 9]
    assert sequences_of(level) == {"NA": "MHH"}


def test_a_complex_gives_the_chain_of_the_sequence_or_the_named_one(read):
    files = {"EGFR.pdb": COMPLEX, "NA.pdb": COMPLEX, "007.pdb": COMPLEX}
    level = read(files, {"EGFR": f"MMM{SEQUENCE}KK", "NA": OTHER}, chains={"007": "C"})
    assert sequences_of(level) == {"EGFR": SEQUENCE, "NA": OTHER, "007": SEQUENCE}


def test_copies_of_one_protein_need_no_choice(read):
    dimer = text(helix()) + "TER\n" + text(helix(SEQUENCE[1:], "B", shift=9))
    assert sequences_of(read({"NA.pdb": dimer})) == {"NA": SEQUENCE}


def test_the_chain_of_a_real_complex(real_data, tmp_path, ledger):
    from nonet.proteins.structure_files import StructureFile

    # Haemoglobin's two chains are homologues.
    path = real_data / "structures/4hhb.cif.gz"
    beta = StructureFile(path).chain("B").sequence
    level = inner_level({"NA": path}, node_table(NAMES, {"NA": f"M{beta}"}, ledger), ledger)
    assert sequences_of(level) == {"NA": beta}


@pytest.mark.parametrize(
    ("node", "best", "others"),
    [
        ("P04637", "AF-P04637-F1-model_v6.pdb", []),
        ("EGFR", "EGFR_unrelaxed_rank_001_ptm_model_3.pdb", ["EGFR_unrelaxed_rank_002_ptm_x.pdb"]),
        ("EGFR", "out/fold_egfr_model_0.pdb", ["out/fold_egfr_model_1.pdb"]),
        ("EGFR", "predictions/EGFR/EGFR_model_0.pdb", []),
        ("EGFR", "EGFR_a1b2c_unrelaxed_rank_001_ptm_model_3.pdb", []),
        ("NA", "NA/pred.rank_0.pdb", ["NA/pred.rank_1.pdb"]),
        ("NA", "NA/ranked_0.pdb", ["NA/ranked_1.pdb"]),
    ],
)
def test_a_predictor_s_best_model_is_taken_and_trimmed(read, ledger, node, best, others):
    level = read({best: MODEL} | dict.fromkeys(others, text(helix(OTHER))))
    assert sequences_of(level) == {node: SEQUENCE[3:]}
    assert dropped(ledger) == others


def test_other_files_are_trimmed_if_they_or_the_user_say_so(read):
    files = {
        "007.pdb": MODEL.replace("40.00", "41.00", 1),
        "P04637.pdb": MODEL,
        "NA.PDB": "TITLE     ALPHAFOLD MONOMER V2.0 PREDICTION\n"
        + MODEL.replace("40.00", "41.00", 1),
        "EGFR.pdb": "EXPDTA    X-RAY DIFFRACTION\n" + MODEL,
    }
    whole, trimmed = SEQUENCE, SEQUENCE[3:]
    assert sequences_of(read(files)) == {
        "007": whole,
        "NA": trimmed,
        "EGFR": whole,
        "P04637": trimmed,
    }
    assert sequences_of(read(files, predicted=True))["007"] == trimmed


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        (["NA.pdb", "EGFR.tsv"], {}, "Keep one kind"),
        (["NA.pdb", "NA.cif"], {}, "a second file for one node"),
        (["egfr.pdb"], {}, "Did you mean EGFR"),
        (["NA.pdb"], {}, "chains A, C could each be NA.*own.chains"),
        (["NA.pdb"], {"sequences": {"NA": "WWWWNNNNQQQQ"}}, "none matches its sequence"),
        (["NA.pdb"], {"chains": {"NA": "B"}}, "no chain B, only A, C"),
        (["NA.pdb"], {"chains": {"EGFR": "A"}}, "without a file: EGFR"),
    ],
)
def test_bad_folders(read, files, options, message):
    with pytest.raises(InputError, match=message):
        read(dict.fromkeys(files, COMPLEX), **options)


@pytest.fixture
def fasta(tmp_path, ledger):
    def save_and_read(content):
        (tmp_path / "p.fasta").write_text(content)
        nodes = node_table(NAMES, tmp_path / "p.fasta", ledger).query("sequence != ''")
        return dict(zip(nodes["name"], nodes["sequence"], strict=True))

    return save_and_read


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff; a comment\r\n>EGFR a note\r\nmrps\r\n\r\n5 G-T*\r\n>MYC\nMPL\n",
        ">sp|P1-2|X_HUMAN Isoform 2 GN=EGFR\nMRPSGTLL\n>sp|P1|X_HUMAN GN=EGFR\nMRPSGT\n"
        ">tr|A0|A0_HUMAN GN=EGFR\nMRPSGTLLL\n",
        ">ENSP1.1 pep gene:ENSG1.2 gene_symbol:EGFR\nMRP\n>ENSP2.1 pep gene_symbol:EGFR\nMRPSGT\n",
        ">ENSG1|EGFR\nSequence unavailable\n>ENSG1|ENST2|EGFR\nMRPSGT*\n>ENSG2|NA\n"
        "Sequence unavailable\n",
        ">ENSG1|EGFR\nMRP*\n>ENSG1|EGFR\nMRPSGT*\n",
        ">lcl|NC_1_prot_NP_1.1_1 [gene=EGFR] [protein=a receptor]\nMRPSGT\n",
        ">NP_005219.2 EGFR [organism=Homo sapiens] [GeneID=1956] [isoform=a]\nMRPSGT\n",
        ">gencode|ENSP1.1|ENSG1.2|-|-|EGFR-201|EGFR|6\nMRPSGT\n",
        ">EGFR.2\nMRP\n>EGFR.1\nMRPSGT\n",
    ],
)
def test_every_provider_s_fasta_gives_the_canonical_sequence(fasta, content):
    assert fasta(content) == {"EGFR": "MRPSGT"}


def test_records_that_are_left_out_are_listed(fasta, ledger):
    fasta(">NA\nSequence unavailable\n>MYC\nMPL\n>EGFR\nMRP\n>EGFR.2\nMRPS\n")
    assert dropped(ledger) == ["EGFR.2", "MYC", "NA"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("MKV\n", "not a FASTA file"),
        (">NA\nMKV\n\n>NA\nMEE\n", "a second sequence for NA"),
        (">NA\nMK$V\n", r"holds '\$'"),
        (">NA\nMKV:MEE\n", "holds ':'"),
        (">NA\nACGTTGCA\n", "DNA"),
        (">egfr\nMKV\n", "Did you mean EGFR"),
    ],
)
def test_bad_sequences(fasta, content, message):
    with pytest.raises(InputError, match=message):
        fasta(content)
