from copy import copy

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.special import expit
from toy_study import AMINO_ACIDS, FAMILY, MEMBERS, NAMES, changed, toy_data, toy_model

from nonet.cli.main import main
from nonet.prediction.statuses import NEW


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    results = tmp_path_factory.mktemp("results")
    toy_model(dated=True).save(results / "model")
    return results


def explain(*arguments):
    return CliRunner().invoke(main, ["explain", *map(str, arguments)])


@pytest.mark.parametrize(
    ("term", "source", "dated"),
    [
        ("module0", "network", False),
        ("family", "sequence", False),
        ("shape", "structure", False),
        ("cited", "publications", True),
    ],
)
def test_an_explanation_adds_up_and_names_the_true_source(term, source, dated):
    model = toy_model(dated)
    row = model.terms["term"].tolist().index(term)
    scores = model.scores()[:, row]
    best = np.argsort(-scores * (model.statuses()[:, row] == NEW))[:5]

    found = [model.explain(name.lower(), f"The {term}") for name in NAMES[best]]

    parts = pd.DataFrame([one.parts for one in found])
    assert [one.score for one in found] == pytest.approx(scores[best])
    assert expit(parts.sum(axis=1)).tolist() == pytest.approx(scores[best])
    if term != "module0":  # No other has a parent that could cap it.
        assert parts["consistency"].abs().max() < 1e-3
    assert parts[found[0].sources].mean().idxmax() == source
    driver = found[0].drivers.query("source == @source").iloc[0]
    assert driver["symbol"] != found[0].symbol
    assert (driver["term"], driver["reference"]) == (term, f"PMID:{int(driver['symbol'][1:])}")
    reasons = model.reasons(best, np.full(5, row))
    assert reasons["source"].tolist() == parts[found[0].sources].idxmax(axis=1).tolist()
    supporters = reasons["because"].str.split(", ").explode()
    assert supporters.isin(NAMES[MEMBERS[term]]).all()


def test_evidence_leaves_out_the_other_groups():
    model = toy_model(dated=True)
    row = model.terms["term"].tolist().index("family")
    name = NAMES[model.scores()[:, row].argmax()]
    whole, part = (model.explain(name, "family", evidence=one) for one in (None, "Network"))
    assert part.sources == ["network"]
    assert part.score < whole.score / 2


def test_the_command(folder, tmp_path):
    result = explain(folder, "G004", "module0", "--picture", tmp_path / "why.svg")
    assert "base rate" in result.output
    assert "G004: the module0" in (tmp_path / "why.svg").read_text()
    assert "simulated data" in (tmp_path / "why.svg").read_text()
    assert "its annotations are unknown" in explain(folder, "G003", "module0").output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("G0044", "module0"), "is not in the network. Did you mean G044?"),
        (("ALONE1", "module0"), "is a known gene, but it is not in the network"),
        (("G004", "the shap"), "Did you mean `the shape`?"),
        (("G004", "root"), "says only that a protein is annotated"),
        (("G004", "shape", "--evidence", "papers"), "Choose among network, structure, sequence"),
    ],
)
def test_the_command_names_what_is_wrong(folder, arguments, message):
    result = explain(folder, *arguments)
    assert result.exit_code == 2
    assert message in result.output


def test_a_homologues_aligned_range_shows_what_is_missing():
    data, rng = toy_data(), np.random.default_rng(0)
    shared, domain = ("".join(rng.choice(list(AMINO_ACIDS), size)) for size in (80, 120))
    name = NAMES[FAMILY == 0][0]
    sequences = np.where(name == NAMES, shared, domain + shared)
    model = copy(toy_model())
    model.data = changed(data, nodes=data.nodes.assign(sequence=sequences))
    links = model.explain(name, "family").drivers.query("source == 'sequence'")["link"]
    aligned = "residues 1-80 of 80 are 100% identical to its 121-200 of 200"
    assert links.iloc[0] == f"homologue, 200 bits, {aligned}"
