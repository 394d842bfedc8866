import os
import shlex
import subprocess
import sys

import psutil
import pytest

from nonet.jobs.launcher import start_launcher

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="jobs are forked only on Linux")


@pytest.fixture(scope="module")
def prefix():
    return shlex.split(start_launcher())


@pytest.fixture
def start(prefix, tmp_path):
    def start(code, threads=1):
        (tmp_path / "job.py").write_text(code)
        environment = os.environ | {"OMP_NUM_THREADS": str(threads), "WORD": "mine"}
        command = [*prefix, sys.executable, "job.py"]
        return psutil.Popen(command, cwd=tmp_path, env=environment)

    return start


@pytest.mark.parametrize("code", ["1 / 0", "exit(3)", "import os; os.kill(os.getpid(), 9)"])
def test_a_job_that_does_not_finish_fails(start, code):
    assert start(code).wait() == 1


def test_a_job_gets_earlier_jobs_libraries_but_not_their_state_or_threads(start):
    assert start("import numpy, os; numpy.mark = os.environ['MARK'] = 'x'").wait() == 0
    later = """
import os, sys, threadpoolctl
assert not hasattr(sys.modules["numpy"], "mark") and "MARK" not in os.environ
assert os.environ["WORD"] == "mine" and os.path.exists("job.py")
assert {pool["num_threads"] for pool in threadpoolctl.threadpool_info()} == {%d}
"""
    assert [start(later % threads, threads).wait() for threads in (2, 1)] == [0, 0]


def test_killing_the_client_ends_the_job(start, tmp_path):
    os.mkfifo(tmp_path / "alive")
    client = start("import time; f = open('alive', 'w', 1); time.sleep(30); print(1, file=f)")
    with (tmp_path / "alive").open() as alive:
        client.kill()
        assert alive.read() == ""
    client.wait()


def test_another_program_runs_as_it_is(prefix):
    assert subprocess.check_output([*prefix, "echo", "a b"]) == b"a b\n"
