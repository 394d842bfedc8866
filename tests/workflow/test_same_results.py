"""A reduced example gives the same tables however it is run."""

import contextlib
import os
import random
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import psutil
import pytest

pytestmark = pytest.mark.xdist_group("reduced")

ROOT = Path(__file__).parents[2]
SNAKEMAKE = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile"]


def reduced(chunks=1):
    config = [
        "studies=[biological]",
        "approaches=[degree,l1_gcm+l2_gdv,l1_diffpool,gcn2]",
        "evaluation={splits: 2}",
        "early_stopping={epochs: 5}",
        f"training={{chunks: {chunks}}}",
    ]
    return ["--config", *config, "--", "paper_scores"]


def run(command, folder, **environment):
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


def assert_same_tables(folder, other):
    for name in ("scores.tsv", "chains.tsv", "dropped.tsv", "tables/comparison.tsv"):
        tables = (pd.read_csv(f / "results/example" / name, sep="\t") for f in (folder, other))
        pd.testing.assert_frame_equal(*tables, atol=1e-6)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    run([*SNAKEMAKE, "--cores", "1", *reduced()], folder)
    return folder


def kill_after_a_job(folder, delay):
    """Kill the run and its jobs, as a power cut would, `delay` seconds after a job has ended."""
    command = [*SNAKEMAKE, "--cores", "2", "--nolock", *reduced()]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with psutil.Popen(command, cwd=folder, env=os.environ | {"TMPDIR": folder}, **streams) as run:
        for line in run.stdout:
            if b"Finished jobid" in line:
                time.sleep(delay)
                run.suspend()
                for process in (*run.children(recursive=True), run):
                    with contextlib.suppress(psutil.NoSuchProcess):
                        process.send_signal(signal.SIGKILL)
                return True
    return False


def test_a_run_killed_a_dozen_times_resumes_to_the_same_tables(undisturbed, tmp_path):
    moments = random.Random(0)
    assert all(kill_after_a_job(tmp_path, moments.uniform(0, 1)) for _ in range(12))
    run([*SNAKEMAKE, "--cores", "2", *reduced()], tmp_path)
    assert_same_tables(tmp_path, undisturbed)


@pytest.mark.skipif(
    "NONET_TEST_SLURM" not in os.environ,
    reason="needs root, SLURM, and NONET_TEST_SLURM naming the plugin's folder; .ci/run sets it up",
)
def test_slurm_asks_for_gpus_and_gives_the_same_tables_in_other_chunks(undisturbed, tmp_path):
    # A one-node SLURM has no accounting database, and its jobs need no long waits.
    quick = ["--slurm-status-command", "squeue", "--slurm-init-seconds-before-status-checks", "1"]
    quick += ["--seconds-between-status-checks", "1", "--retries", "0"]
    cluster = ["bash", Path(__file__).with_name("one_node_slurm.sh"), tmp_path / "slurm"]
    profile = ["--profile", ROOT / "profiles/slurm"]
    command = [*cluster, *SNAKEMAKE, *profile, *quick, *reduced(chunks=2)]
    paths = os.pathsep.join([os.environ["NONET_TEST_SLURM"], str(ROOT / "src")])
    run(command, tmp_path, PYTHONPATH=paths, CUDA_VISIBLE_DEVICES="")

    jobs = (tmp_path / "slurm/jobs.txt").read_text().splitlines()
    assert all("JobState=COMPLETED" in job for job in jobs)
    asked = [(re.search(r"Comment=rule_(\w+?)(_wildcards| )", j)[1], "gres:gpu" in j) for j in jobs]
    assert asked.count(("train_on_gpu", True)) == 4
    assert {rule for rule, gpu in asked if gpu} == {"train_on_gpu"}
    assert {"map_proteins", "compute_feature", "split", "train"} <= {rule for rule, _ in asked}
    assert_same_tables(tmp_path, undisturbed)


@pytest.mark.skipif("NONET_TEST_SLURM" not in os.environ, reason="mounts a disk, as .ci/run may")
def test_a_run_that_fills_the_disk_resumes_to_the_same_tables(undisturbed, tmp_path):
    study = shlex.join(map(str, [*SNAKEMAKE, "--cores", "2", *reduced()]))
    used = sum(file.stat().st_blocks for file in (undisturbed / "results").rglob("*")) // 2
    script = f"""
        mkdir disk; mount -t tmpfs -o size={used * 3 // 4}k none disk; cd disk
        if {study} 2> ../full.log; then exit 1; fi
        mount -o remount,size=1g .; {study} && cp -r results ..
    """
    run(["unshare", "--mount", "bash", "-ec", script], tmp_path)
    assert "No space left on device" in (tmp_path / "full.log").read_text()
    assert_same_tables(tmp_path, undisturbed)
