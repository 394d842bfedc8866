"""Time and memory, measured alike in all benchmarks."""

import os
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

NONET = (sys.executable, "-m", "nonet")
_PEAK_A_GB = 2 ** (30 if sys.platform == "darwin" else 20)


class Costs(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_gb: float

    def __str__(self):
        return f"{self.wall_s:.1f} s, {self.cpu_s:.1f} CPU s, {self.peak_gb:.2f} GB"


def timed(work, *arguments, **options):
    """Return the result of `work` and its costs. The peak is that of this process's whole life."""
    wall, cpu = time.perf_counter(), _cpu_seconds()
    result = work(*arguments, **options)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _PEAK_A_GB
    return result, Costs(time.perf_counter() - wall, _cpu_seconds() - cpu, peak)


def command_costs(*words, cwd=None):
    """Run a command, and show its output only if it fails.

    Linux starts a new process's peak at that of its parent, so call this from a small one.
    """
    command, start = list(map(str, words)), time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(command, cwd=cwd, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            output.seek(0)
            sys.exit(f"{output.read()}{shlex.join(command)} failed.")
    cpu = usage.ru_utime + usage.ru_stime
    return Costs(time.perf_counter() - start, cpu, usage.ru_maxrss / _PEAK_A_GB)


def _cpu_seconds():
    """Of this process, and of the programs that it has waited for."""
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
