import json
import re
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest

from nonet.approaches.catalog import APPROACHES

pytestmark = pytest.mark.xdist_group("example")


@pytest.fixture
def results(example):
    return example / "results/example"


@pytest.fixture
def planned(installed, example):
    """Return the files, under the results folder, that a run would make again."""

    def plan(*options):
        output = installed.nonet("run", "--dry-run", *options, cwd=example)
        lines = " ".join(re.findall(r"^\s+output: .*", output, re.MULTILINE))
        return set(re.findall(r"results/example/([^\s,]+)", lines))

    return plan


@contextmanager
def edited(path, addition):
    original = path.read_bytes()
    path.write_bytes(original + addition.encode())
    try:
        yield
    finally:
        path.write_bytes(original)


def retrained(files):
    return {file.split("/")[3] for file in files if file.startswith("trained/")}


def recomputed(files):
    return {Path(file).stem for file in files if "/features/" in file}


def test_the_documented_outputs_exist_and_say_that_they_are_simulated(results):
    headings = {
        "chains.tsv": "accession entry chain identity residues contacts",
        "scores.tsv": "dataset protocol task approach split metric value",
        "dropped.tsv": "stage item reason count",
    }
    for name, columns in headings.items():
        table = pd.read_csv(results / name, sep="\t")
        assert " ".join(table.columns).startswith(columns) and len(table)
    predictions = pd.read_parquet(results / "predictions.parquet")
    assert {"accession", "symbol", "term", "score", "known"} <= set(predictions)
    provenance = json.loads((results / "provenance.json").read_text())
    assert provenance["simulated"] and provenance["aligner"] == "seeded"
    assert len(provenance["sources"]["biogrid"]["sha256"]) == 64
    assert {"numpy", "snakemake", "torch"} <= provenance["versions"].keys()
    assert json.loads((results / "summary.json").read_text())["simulated"]
    assert re.search(r"<title>[^<]*\(simulated data\)", (results / "report.html").read_text())


def test_every_approach_and_protocol_is_scored(results):
    scores = pd.read_csv(results / "scores.tsv", sep="\t")
    usual = {name for name, approach in APPROACHES.items() if approach.family != "extra"}
    assert set(scores["approach"]) == usual
    assert set(scores["protocol"]) == {"paper", "strict", "strict_grouped", "temporal"}
    assert scores["value"].notna().all()


def test_each_approach_finds_the_functions_planted_at_its_levels_and_no_others(results):
    table = pd.read_csv(results / "tables/comparison.tsv", sep="\t").query("metric == 'aupr'")
    table["place"] = table["title"].str.extract("planted (at level .|nowhere)")
    table["excess"] = table["mean"] - table["random"]
    for (name, place), excess in table.groupby(["approach", "place"])["excess"].mean().items():
        # A fold shows in the sequence too, and no function was planted in degree.
        levels = () if name == "degree" else APPROACHES[name].levels + (1,) * ("homology" in name)
        if place != "nowhere" and int(place[-1]) in levels:
            # Equation 3 blurs a structure with its neighbours', and not all folds are homologous.
            assert excess > (0.1 if name == "gcn2" or "homology" in name else 0.3), (name, place)
        else:
            assert excess < 0.15, (name, place)


def test_the_run_tells_its_stages_in_few_lines_and_predicts_before_it_benchmarks(example):
    lines = (example / "output.txt").read_text().splitlines()
    events = [line.partition("] ")[2].partition(",")[0] for line in lines]
    assert len(lines) < 70 and events.index("Done: predictions") < events.index("Done: training")
    assert "Open results/example/report.html" in lines and "nonet explain" in lines[-1]


def test_a_second_run_does_nothing_and_an_early_target_takes_nothing_away(installed, results):
    def files():
        names = ("scores.tsv", "tables/comparison.tsv", "provenance.json", "report.html")
        return [(results / name).read_bytes() for name in names]

    before = files()
    assert "Nothing to be done" in installed.nonet("run", cwd=results.parents[1])
    installed.nonet("run", "--", "graphlet_scores", cwd=results.parents[1])
    assert files() == before and not (results / "outdated").exists()


def test_a_new_cutoff_reruns_neither_the_sequence_searches_nor_level_2(planned):
    files = planned("--config", "contact_cutoff=7")
    assert {"datasets/biological/non.npz", "scores.tsv"} <= files
    assert not any(file.startswith(("mapping/", "atoms/")) for file in files)
    assert "l1_gcm" in recomputed(files)
    assert not {"l2_gdv", "sequence_hits"} & recomputed(files)
    assert not {"l2_gdv", "l2_sign", "degree"} & retrained(f for f in files if "/paper/" in f)


def test_editing_the_gcm_code_reruns_what_uses_it_and_nothing_else(installed, planned):
    module = installed.package / "graphlets/gcm.py"
    with edited(module, "# Only a comment.\n"):
        assert not planned()
    with edited(module, "EDITED = True\n"):
        files = planned()
    assert recomputed(files) == {"l1_gcm", "structure_vectors", "fusion_views"}
    assert retrained(files) == {"l1_gcm", "l1_gcm+l2_gdv", "combined_gcm", "fusion"}
    assert not any(file.startswith(("mapping/", "splits/")) for file in files)


def test_adding_an_approach_trains_only_that_one(planned):
    files = planned("--config", "approaches=[degree,gcn2,l2_node2vec]")
    assert retrained(files) == {"l2_node2vec"}


def test_early_targets_stop_early(planned):
    assert retrained(planned("--forceall", "--", "graphlet_scores")) == {
        name for name, approach in APPROACHES.items() if approach.family == "graphlet"
    } | {"degree"}
    assert not retrained(planned("--forceall", "--", "data"))
    assert not retrained(planned("--forceall", "--", "predictions"))


def test_snakemakes_own_report(installed, example):
    installed.nonet("run", "--report", "workflow.html", cwd=example)
    assert "aupr.png" in (example / "workflow.html").read_text()


def test_a_misspelt_key_gets_one_message_and_no_output(installed, tmp_path):
    (tmp_path / "study.yaml").write_text("name: mine\nlogistic:\n  solvre: adam\n")
    output = installed.nonet("run", "-n", "--configfile", "study.yaml", cwd=tmp_path, status=2)
    assert "`logistic.solvre` is not a key. Did you mean `solver`?" in output
    assert "Traceback" not in output and not (tmp_path / "results").exists()
