import numpy as np
import pandas as pd
import pytest
from Bio.SeqUtils import seq3
from click.testing import CliRunner
from proteins.made_sequences import mutant, protein, random_language_model
from scipy import sparse
from toy_study import MEMBERS, NAMES, toy_model

import nonet
from nonet.cli.main import main
from nonet.graph.edges import adjacency_from_edges
from nonet.graph.hierarchy import Hierarchy
from nonet.graph.non import Level, NetworkOfNetworks
from nonet.graph.records import ANNOTATION_COLUMNS, plain_nodes
from nonet.prediction.specific import Specificity
from nonet.prediction.unseen import Unseen
from nonet.proteins.language_model import LanguageModel

FAMILIES, SIZE = 24, 14
_rng = np.random.default_rng(0)
FOUNDERS = [protein(_rng, 120) for _ in range(FAMILIES)]


def family_data(shuffled=False):
    """Simulated families. Each has an activity under one of four broad ones, and a place."""
    rng, count = np.random.default_rng(1), FAMILIES * SIZE
    names, family = np.array([f"P{n:03d}" for n in range(count)]), np.arange(count) % FAMILIES
    parent_of = {f"broad{n}": "function" for n in range(4)}
    parent_of |= {f"activity{n}": f"broad{n % 4}" for n in range(FAMILIES)}
    parent_of |= {f"place{n}": "component" for n in range(12)} | {"rare": "activity0"}
    terms = np.array(sorted(["function", "component", *parent_of]))
    where = tuple(np.searchsorted(terms, list(side)) for side in (parent_of, parent_of.values()))
    parents = sparse.csr_array((np.ones(len(parent_of), bool), where), shape=(len(terms),) * 2)
    aspects = np.array(["C" if term[0] in "cp" else "F" for term in terms])
    rows = [(0, "rare", "IDA", "PMID:7", True, False), (0, "broad0", "IEA", "", False, False)]
    rows += [(24, "activity0", "IDA", "", True, True), (1, "place5", "TAS", "", False, False)]
    for node, kind in enumerate(rng.choice(family, count) if shuffled else family):
        if node not in (24, 25):
            rows += [
                (node, t, "IDA", "", True, False) for t in (f"activity{kind}", f"place{kind // 2}")
            ]
    top = Level.single(adjacency_from_edges(rng.integers(count, size=(2 * count, 2)), count))
    network = NetworkOfNetworks((top,), names)
    outsider = plain_nodes(np.array(["ALONE1"])).assign(sequence=mutant(rng, FOUNDERS[3], 0.2))
    parts = {
        "facts": {"name": "families", "simulated": True},
        "nodes": plain_nodes(names).assign(
            sequence=[mutant(rng, FOUNDERS[f], 0.3) for f in family]
        ),
        "outsiders": outsider,
        "network": network,
        "non": network,
        "annotations": pd.DataFrame(rows, columns=ANNOTATION_COLUMNS),
        "hierarchy": Hierarchy(terms, np.char.add("the ", terms), parents, aspects),
    }
    return nonet.Dataset(parts)


@pytest.fixture(scope="module")
def model():
    return nonet.Model.fit(family_data(), threads=1)


@pytest.fixture(scope="module")
def folder(model, tmp_path_factory):
    model.save(path := tmp_path_factory.mktemp("copied"))
    return path


def run(*arguments):
    return CliRunner().invoke(main, ["annotate", *map(str, arguments)])


def test_annotations_come_first_and_only_the_most_specific(model):
    rows = model.annotate("P000", "p001")
    stated = rows[rows["status"] != "new"]
    assert stated[["query", "term", "status", "because"]].to_numpy().tolist() == [
        ["P000", "rare", "known", "IDA PMID:7"],
        ["P000", "place0", "known", "IDA"],
        ["p001", "activity1", "known", "IDA"],
        ["p001", "place0", "known", "IDA"],
        ["p001", "place5", "curated", "TAS"],
    ]
    assert rows.groupby("query")["status"].first().eq("known").all()
    assert rows.attrs["trust"]["p001"].startswith("p001 is P001")


def test_an_unannotated_protein_gets_its_family_s_terms_with_the_model_s_scores(model):
    rows = model.annotate("P025").groupby("aspect").first()
    assert rows["term"].to_dict() == {"C": "place0", "F": "activity1"}
    assert rows["because"].str.fullmatch(r"sequence: P\d+, P\d+, P\d+").all()
    score = model.explain("P025", "activity1").score
    assert rows.loc["F", "score"] == pytest.approx(score, abs=1e-4)


def test_a_denied_term_is_never_predicted(model):
    assert "activity0" not in set(model.annotate("P024", top=100)["term"])


def test_predictions_hold_no_root_no_broad_term_and_no_repeat():
    model = toy_model()
    rows = model.annotate(NAMES[4:60], top=100)
    new = rows[rows["status"] == "new"]
    assert not {"root", "pair"} & set(new["term"])
    assert not rows.duplicated(["query", "term"]).any()
    first = new.groupby("query").first().query("score > 0.4")
    right = [MEMBERS[term][int(name[1:])] for name, term in first["term"].items()]
    assert len(right) > 10 and np.mean(right) > 0.6


def test_a_second_branch_comes_before_a_sibling_and_an_ancestor_never():
    data = family_data()
    specificity = Specificity(data)
    specificity.is_specific[data.hierarchy.index(["broad0"])] = True
    terms = np.array(["broad0", "activity0", "activity4", "activity1"])
    scores, chance = np.array([0.95, 0.9, 0.8, 0.4]), np.array([0.25, 0.04, 0.04, 0.04])
    best = specificity.best(-scores * np.log(chance), data.hierarchy.index(terms), 4)
    assert terms[best].tolist() == ["activity0", "activity1", "activity4"]


def test_new_sequences_get_their_family_s_terms_or_an_admission(model):
    rng = np.random.default_rng(2)
    queries = {str(n): mutant(rng, FOUNDERS[n], 0.3) for n in range(FAMILIES)}
    rows = model.annotate(queries | {"stranger": protein(rng, 120), "peptide": "MKV"})
    first = rows[rows["aspect"] == "F"].groupby("query").first()
    assert first.loc[list(queries), "term"].tolist() == [f"activity{n}" for n in queries]
    assert first.loc[list(queries), "score"].min() > 0.7
    assert first.loc["0", "because"].count("% identical to its") == 3
    assert "100% in molecular function" in rows.attrs["trust"]["0"]
    stranger = rows[rows["query"] == "stranger"]
    assert (stranger["score"] < 0.2).all() and stranger["because"].str.contains("guess").all()
    assert "peptide" not in set(rows["query"])
    for name in ("stranger", "peptide"):
        assert rows.attrs["trust"][name].startswith(f"Nothing is known of {name}")


def test_random_labels_give_low_scores_and_a_record_at_chance(model):
    data = family_data(shuffled=True)
    unseen = Unseen.learn(data, model.homologues, model.folds, 0)
    hidden, right = unseen.weights["F/record"].sum(0)
    assert hidden > 50 and right / hidden < 2 * 3 / FAMILIES
    queries = unseen.queries(data.nodes["sequence"][:48].tolist(), model.homologues[:48])
    assert np.median([score for *_, score in unseen.best_terms(queries, 1)]) < 0.2


def test_a_language_model_serves_strangers_and_may_be_missing(model, tmp_path, caplog):
    pytest.importorskip("transformers")
    language, plain = LanguageModel.find(random_language_model(tmp_path)), family_data()
    source = language.evidence(language.embed(plain.nodes["sequence"]))
    data = nonet.Dataset({**plain.parts, "evidence/language_model": source})
    nonet.Model.fit(data, threads=1).save(tmp_path / "model")
    queries = {"relative": FOUNDERS[0], "stranger": protein(np.random.default_rng(4), 150)}
    rows, expected = nonet.Model.load(tmp_path).annotate(queries), model.annotate(queries)
    same = (rows["score"] - expected["score"]).abs().groupby(expected["query"]).max() < 1e-3
    assert same.to_dict() == {"relative": True, "stranger": False}

    (tmp_path / "config.json").unlink()
    rows = nonet.Model.load(tmp_path).annotate(queries)
    pd.testing.assert_frame_equal(rows, expected, atol=1e-3)
    assert "without the language model" in caplog.text


def test_the_command_takes_names_sequences_and_structures_with_a_copied_model(folder, tmp_path):
    rng = np.random.default_rng(3)
    known = family_data().nodes["sequence"][2]
    fasta = f">new one\n{mutant(rng, FOUNDERS[5], 0.3)}\n>new two\n{FOUNDERS[6]}\n>same\n{known}\n"
    (tmp_path / "q.fasta").write_text(fasta)
    atoms = [
        f"ATOM  {n:5}  CA  {seq3(letter).upper()} {chain}{n:4}    {3.8 * n:8.3f}{y:8.3f}{0:8.3f}"
        f"  1.00 20.00           C"
        for chain, family, y in (("A", 7, 0), ("B", 8, 20), ("C", 7, 40))
        for n, letter in enumerate(FOUNDERS[family], 1)
    ]
    (tmp_path / "pair.pdb").write_text("\n".join([*atoms, "END\n"]))
    files, page = (tmp_path / "q.fasta", tmp_path / "pair.pdb"), tmp_path / "page.html"
    result = run(folder, "P025", *files, "ALONE1", "-o", tmp_path / "out.csv", "--report", page)
    assert result.exit_code == 0, result.output
    rows = pd.read_csv(tmp_path / "out.csv")
    assert " ".join(rows) == "query term term_name aspect score status because"
    first = rows[rows["aspect"] == "F"].groupby("query", sort=False).first()
    assert first[["term", "status"]].apply(" ".join, axis=1).to_dict() == {
        "P025": "activity1 new",
        "new": "activity5 new",
        "new (2)": "activity6 new",
        "same": "activity2 known",
        "pair:A": "activity7 new",
        "pair:B": "activity8 new",
        "ALONE1": "activity3 unmapped",
    }
    assert "ALONE1" in result.stderr and "not in the network" in result.stderr
    assert "the activity5" in page.read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["P000", "P9999"], "`P9999` is not in the network"),
        (["missing.fasta"], "neither a file nor the name"),
        (["ALONE1", "--evidence", "network"], "the evidence `sequence` is not in use"),
        (["P000", "--evidence", "smell"], "not a kind of evidence"),
    ],
)
def test_a_bad_query_writes_nothing(folder, tmp_path, arguments, message):
    result = run(folder, *arguments, "-o", tmp_path / "out.tsv")
    assert result.exit_code == 2 and message in result.stderr
    assert not (tmp_path / "out.tsv").exists()
