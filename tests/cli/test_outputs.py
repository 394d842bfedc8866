import os
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from nonet.cli.main import main
from nonet.cli.options import refuse_overwriting
from nonet.io.streams import read_text


@pytest.fixture
def count(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "edges.txt").write_text("a b\nb c\n")
    return lambda output: CliRunner().invoke(main, ["graphlets", "edges.txt", "-o", output])


@pytest.mark.parametrize(
    ("name", "start"),
    [("x.csv", "node,"), ("x.CSV.gz", "node,"), ("x.zst", "node\t"), ("x.parquet", "node\t")],
)
def test_the_suffix_sets_the_format(count, name, start):
    assert "3 nodes, 2 edges" in count(name).stderr
    assert read_text(name).startswith(f"{start}orbit_0")


def test_a_dash_is_standard_output(count, tmp_path):
    assert count("-").stdout.count("\n") == 4
    assert [path.name for path in tmp_path.iterdir()] == ["edges.txt"]


def test_a_pipeline_appends(tmp_path):
    (tmp_path / "all.tsv").write_text("earlier\n")
    command = [sys.executable, "-m", "nonet", "graphlets", "-", "-o", "/dev/stdout"]
    with (tmp_path / "all.tsv").open("a") as output:
        subprocess.run(command, input=b"a b\n", stdout=output, check=True)
    assert (tmp_path / "all.tsv").read_text().startswith("earlier\nnode\t")


def test_an_empty_name_is_refused(tmp_path):
    (edges := tmp_path / "edges.tsv").write_text("a b\nb c\n")
    result = CliRunner().invoke(main, ["graphlets", str(edges), "-o", ""])
    assert result.exit_code == 2 and "name a file" in result.stderr


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("edges.txt", "input"),
        ("x.xlsx", "x.csv"),
        ("edges.txt/x", "not a folder"),
        ("locked/x", "write in"),
    ],
)
def test_bad_outputs_get_one_message(count, tmp_path, name, message):
    (tmp_path / "locked").mkdir(mode=0o500)
    if name.startswith("locked") and os.geteuid() == 0:
        pytest.skip("root may write anywhere")
    result = count(name)
    assert result.exit_code == 2 and message in result.stderr


def test_models_are_not_written_into(tmp_path):
    (tmp_path / "model").mkdir()
    refuse_overwriting([tmp_path], [tmp_path / "ranked.tsv"])
    for folder in (tmp_path, tmp_path / "model"):
        with pytest.raises(click.UsageError, match="somewhere else"):
            refuse_overwriting([folder], [tmp_path / "model/nodes.parquet"])


@pytest.mark.parametrize("folder", ["-", "."])
def test_generating_replaces_no_table_of_a_user(tmp_path, monkeypatch, folder):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "edges.tsv").write_text("mine")
    assert CliRunner().invoke(main, ["generate", "-o", folder]).exit_code == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
