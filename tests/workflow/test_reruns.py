"""Reruns follow the content of inputs and settings, in a tiny study of one's own data."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from nonet.dataset.dataset import Dataset

pytestmark = pytest.mark.xdist_group("reruns")

LABELS = "".join(f"n{i}\t{'ab'[i % 2]}\n" for i in range(20))
OTHER_LABELS = "".join(f"n{i}\t{'ab'[i // 10]}\n" for i in range(20))
TARGET = ["--", "graphlet_scores"]


@dataclass
class Study:
    folder: Path

    @property
    def results(self):
        return self.folder / "results/mine"

    @property
    def provenance(self):
        return json.loads((self.results / "provenance.json").read_text())

    def configure(self, **keys):
        own = {"edges": "edges.tsv", "labels": "labels.tsv"} | keys.pop("own", {})
        study = {"name": "mine", "studies": ["own"], "approaches": ["degree"], "own": own}
        (self.folder / "study.yaml").write_text(yaml.safe_dump(study | keys))

    def run(self, *arguments, status=0):
        command = [sys.executable, "-m", "nonet", "run", "--configfile", "study.yaml", *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def planned(self):
        return set(re.findall(r"^(?:local)?rule (\w+):", self.run("-n", *TARGET), re.MULTILINE))

    def put_older(self, name, text):
        (self.folder / name).write_text(text)
        os.utime(self.folder / name, (1e9, 1e9))


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("finished"))
    (study.folder / "edges.tsv").write_text("".join(f"n{i}\tn{i // 2}\n" for i in range(1, 20)))
    (study.folder / "labels.tsv").write_text(LABELS)
    study.configure()
    output = study.run(*TARGET)
    assert "Done: training" in output and output.endswith("The results are in results/mine/\n")
    return study


@pytest.fixture
def study(finished, tmp_path):
    return Study(shutil.copytree(finished.folder, tmp_path / "copy"))


def test_content_counts_and_time_does_not_also_without_snakemakes_records(study):
    shutil.rmtree(study.folder / ".snakemake")
    (study.folder / "edges.tsv").touch()
    study.put_older("labels.tsv", OTHER_LABELS)
    rules = study.planned()
    assert {"read_own_labels", "train"} <= rules and "read_own_network" not in rules
    study.put_older("labels.tsv", LABELS)
    assert not study.planned()
    study.configure(seed=1)
    assert {"split", "train"} <= study.planned()


def test_what_followed_from_a_failed_job_is_kept_but_not_trusted(study):
    study.configure(own={"min_label_size": 11})
    output = study.run(*TARGET, status=1)
    assert output.count("nonet: ") == 1 and "Traceback" not in output
    assert (study.results / "scores.tsv").exists()
    assert study.provenance["config"]["own"]["min_label_size"] == 6
    assert "unfinished_run" in study.provenance
    rules = study.planned()
    assert {"read_own_labels", "train"} <= rules and "read_own_network" not in rules


def test_results_of_other_settings_are_set_aside_with_their_provenance(study):
    scores = (study.results / "scores.tsv").read_bytes()
    (study.results / "notes.txt").write_text("mine")
    study.configure(seed=1)
    assert "outdated" in study.run("--", "data")
    (outdated,) = (study.results / "outdated").iterdir()
    assert (outdated / "scores.tsv").read_bytes() == scores
    assert json.loads((outdated / "provenance.json").read_text())["seed"] == 0
    assert study.provenance["seed"] == 1 and not (study.results / "scores.tsv").exists()
    assert (study.results / "notes.txt").exists() and any(study.results.glob("trained/*/*/*/*"))
    checksum = hashlib.sha256(LABELS.encode()).hexdigest()
    assert study.provenance["sources"]["own.labels"]["sha256"] == checksum


def test_a_missing_input_stops_the_run_though_its_results_exist(study):
    (study.folder / "labels.tsv").unlink()
    output = study.run(*TARGET, status=2)
    assert output.endswith("nonet: `own.labels`: labels.tsv: No such file or directory.\n")


def test_evidence_that_the_config_drops_leaves_the_dataset(study):
    study.configure(networks={"mine": "edges.tsv"})
    study.run("--", "data")
    assert "mine" in Dataset.load(study.results).evidence
    study.configure()
    study.run("--", "data")
    assert not Dataset.load(study.results).evidence


def test_a_file_moved_into_a_nested_folder_counts(study):
    (study.folder / "inner/more").mkdir(parents=True)
    for node in range(20):
        study.put_older(f"inner/more/n{node}.tsv", "a\tb\nb\tc\n")
    study.configure(own={"structures": "inner"})
    study.run("--", "data")
    assert "read_own_structures" not in study.planned()
    study.put_older("other.tsv", "a\tb\na\tc\n")
    (study.folder / "other.tsv").replace(study.folder / "inner/more/n3.tsv")
    assert "read_own_structures" in study.planned()


def test_an_alignment_follows_the_content_of_its_networks(study):
    pairs = {"mine": {"source": "edges.tsv", "target": "other.tsv"}}
    study.configure(studies=["alignment"], alignment={"pairs": pairs})
    wanted = ["--", "results/mine/alignment/pairs/mine/alignment.tsv"]
    assert "`target`: other.tsv: No such file" in study.run(*wanted, status=2)
    shutil.copy(study.folder / "edges.tsv", study.folder / "other.tsv")
    study.run(*wanted)
    study.put_older("other.tsv", "a\tb\n")
    assert "rule align_pair:" in study.run("-n", *wanted)


@pytest.mark.parametrize(
    ("keys", "target", "message"),
    [
        ({"approaches": ["degree", "homology"]}, "all", "`homology` needs"),
        ({"protocols": ["strict"]}, "graphlet_scores", "has nothing to score"),
    ],
)
def test_an_impossible_request_is_refused_before_anything_is_built(study, keys, target, message):
    shutil.rmtree(study.folder / "results")
    study.configure(**keys)
    output = study.run("--", target, status=2)
    assert message in output and output.count("nonet: ") == 1 and "Traceback" not in output
    assert not study.results.exists()
