from functools import cache

import gemmi
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from proteins.made_sequences import mutant, protein, random_language_model
from scipy import sparse
from sklearn.metrics import roc_auc_score
from toy_study import MEMBERS, toy_data, toy_model

from nonet.cli.explain import explain
from nonet.dataset.dataset import Dataset
from nonet.errors import InputError
from nonet.prediction.folder import Model
from nonet.prediction.residues.features import Family, Fold, residue_features
from nonet.prediction.residues.stored import residue_part, unpack_contacts
from nonet.proteins.language_model import LanguageModel
from nonet.proteins.search.pairing import paired_positions

LENGTH, SITE = 150, np.arange(40, 50)
QUERY, LONELY = 4, 0


@cache
def two_domains():
    """G004 has two domains. Proteins with `module0` have the first, in which they all keep SITE,
    and a further one that G004 lacks. Those with `module1` have the second."""
    rng, fitted = np.random.default_rng(0), toy_model()
    first, second, further = (protein(rng, LENGTH) for _ in range(3))
    nodes = fitted.data.nodes.copy()
    nodes.loc[[QUERY, LONELY, 1], "sequence"] = [first + second, "M", ""]
    annotated = fitted.data.annotations.query("node > 4").groupby("term")["node"]
    for node in annotated.get_group("module0")[:10]:
        letters = np.array(list(mutant(rng, first, 0.5)))
        letters[SITE] = np.array(list(first))[SITE]
        nodes.loc[node, "sequence"] = "".join(letters) + further
    for node in annotated.get_group("module1")[:10]:
        nodes.loc[node, "sequence"] = mutant(rng, second, 0.5)
    return with_parts(fitted, nodes=nodes)


def with_parts(model, **parts):
    other = Model.__new__(Model)
    vars(other).update(vars(model), data=Dataset({**model.data.parts, **parts}))
    return other


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    two_domains().save(path := tmp_path_factory.mktemp("copied model"))
    return path


def helix(sequence, chain, shift=0):
    """PDB lines of alpha carbons, numbered from 501."""
    return "".join(
        f"ATOM  {i + 1:5}  CA  {gemmi.expand_one_letter(letter, gemmi.ResidueKind.AA)} {chain}"
        f"{i + 501:4}    {2.3 * np.cos(1.75 * i) + shift:8.3f}{2.3 * np.sin(1.75 * i):8.3f}"
        f"{1.5 * i:8.3f}  1.00 77.00           C\n"
        for i, letter in enumerate(sequence)
    )


def test_positions_are_paired_across_gaps():
    paired = paired_positions("MKWCHYFDEGGGGWWCHHYP", ["AAAMKWCHYFDEWWCHHYP", "TTT"])
    assert paired.tolist() == [[*range(3, 12), *[-1] * 4, *range(12, 19)], [-1] * 20]


def test_stored_contacts_are_the_inner_networks():
    data = toy_data()
    stored, offsets = residue_part(data), data.non.inner_offsets
    assert np.array_equal(np.diff(stored["offsets"]) > 0, data.with_inner)
    for node in np.flatnonzero(data.with_inner)[:20]:
        letters, contacts = unpack_contacts(stored, node)
        span = slice(offsets[node], offsets[node + 1])
        assert letters.encode() == data.non.inner.attributes["amino_acid"][span].tobytes()
        assert (contacts != data.non.inner.adjacency[span, span]).nnz == 0


def test_contact_features_follow_the_alignment():
    star = sparse.csr_array(np.array([[0, 1, 1, 1], [1, 0, 0, 0], [1, 0, 0, 0], [1, 0, 0, 0]]))
    nobody = Family(np.empty((0, 5), "S1"), np.empty(0, bool))
    fold = Fold(star, np.array([-1, 0, 1, 2, 3]))
    features = residue_features("MHAAA", set(), nobody, fold, None)
    assert features["burial"].tolist() == pytest.approx([0, 1, -1 / 3, -1 / 3, -1 / 3])
    assert features["outside the structure"].tolist() == [1, 0, 0, 0, 0]


def test_weights_find_what_the_terms_proteins_share():
    first, second = (two_domains().residues("G004", term) for term in ("module0", "module1"))
    assert roc_auc_score(np.isin(np.arange(2 * LENGTH), SITE), first.table["weight"]) > 0.85
    shift = np.log(first.table["weight"] / second.table["weight"])
    assert shift[:LENGTH].mean() > shift[LENGTH:].mean() + 0.5
    # The further domain of these homologues shows as a part that does not align.
    assert len(first.homologues) == 10
    assert first.homologues["length"].eq(2 * LENGTH).all()
    assert first.homologues["target_end"].between(0.6 * LENGTH, 1.2 * LENGTH).all()
    without = two_domains().residues("G004", "module0", evidence="network")
    assert without.homologues.empty and not any("contacts" in words for words in without.basis)


def test_one_residue_is_weighed_and_none_is_refused():
    assert two_domains().residues("G000", "module0").table.to_numpy().tolist() == [[1, "M", 0.5]]
    with pytest.raises(InputError, match="G001 has no sequence"):
        two_domains().residues("G001", "module0")


def test_the_language_model_counts_while_it_is_there(tmp_path, caplog):
    source = LanguageModel.find(random_language_model(tmp_path)).evidence(
        np.zeros((len(MEMBERS["shape"]), 1))
    )
    model, plain = with_parts(two_domains(), **{"evidence/language_model": source}), two_domains()
    weighed, expected = (m.residues("G004", "module0") for m in (model, plain))
    assert "the language model" in weighed.basis and not weighed.table.equals(expected.table)
    (tmp_path / "config.json").unlink()
    assert model.residues("G004", "module0").table.equals(expected.table)
    assert "weighed without it" in caplog.text


def run(folder, *options):
    return CliRunner().invoke(explain, [str(folder), "G004", "module0", *map(str, options)])


def test_a_copied_model_writes_the_same_table_alone_on_standard_output(folder):
    done = run(folder, "--residues", "-")
    rows = [line.split("\t") for line in done.stdout.splitlines()]
    table = two_domains().residues("G004", "module0").table
    assert rows[0] == ["position", "amino_acid", "weight"]
    assert [float(row[2]) for row in rows[1:]] == table["weight"].tolist()
    assert "of 300 are" in done.stderr


@pytest.mark.parametrize("suffix", [".pdb", ".cif"])
def test_a_structure_gets_the_weights_of_its_own_residues(folder, tmp_path, suffix):
    part = two_domains().data.nodes["sequence"][QUERY][20:90]
    partner = protein(np.random.default_rng(1), 70)
    given, table, coloured = tmp_path / "in.pdb", tmp_path / "w.tsv", tmp_path / f"out{suffix}"
    given.write_text(helix(partner, "A") + helix(part, "B", 30) + helix(part[5:], "C", 60))
    outputs = ["--residues", table, "--residues", coloured, "--residues", tmp_path / "w.svg"]
    done = run(folder, "--structure", given, *outputs)
    assert "chain B of in.pdb" in done.stdout, done.output
    weights = 100 * pd.read_csv(table, sep="\t")["weight"]
    found = [
        [residue[0].b_iso for residue in chain] for chain in gemmi.read_structure(str(coloured))[0]
    ]
    assert found == [
        pytest.approx(list(w), abs=0.01) for w in ([0] * 70, weights[20:90], weights[25:90])
    ]
    assert "<svg" in (tmp_path / "w.svg").read_text()


def test_wrong_requests_write_nothing(folder, tmp_path):
    (other := tmp_path / "other.pdb").write_text(helix(protein(np.random.default_rng(1), 70), "A"))
    done = run(folder, "--structure", other, "--residues", tmp_path / "out.pdb")
    assert "no chain resembles" in str(done.exception)
    assert "--structure" in run(folder, "--residues", tmp_path / "out.cif").stderr
    assert "none may be an input" in run(folder, "--structure", other, "--residues", other).stderr
    assert list(tmp_path.iterdir()) == [other]
