import shutil
import subprocess
import sys
from pathlib import Path

import nonet

KERNEL = """
import numba
from nonet.limit import LIMIT

@numba.njit(cache=True)
def limit():
    return LIMIT
"""
USE = """
from nonet.jobs.kernels import drop_stale_kernels
drop_stale_kernels()
from nonet.kernel import limit
print(limit(), len(limit.stats.cache_hits))
"""


def test_a_kernel_is_compiled_again_only_if_a_constant_from_elsewhere_changed(tmp_path):
    package = tmp_path / "nonet"
    for name in ("jobs/kernels.py", "jobs/digest.py", "io/atomic.py", "__init__.py"):
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(nonet.__file__).parent / name, package / name)
    (package / "kernel.py").write_text(KERNEL)

    def use():
        return subprocess.check_output([sys.executable, "-Bc", USE], cwd=tmp_path).split()

    (package / "limit.py").write_text("LIMIT = 11")
    assert [use(), use()] == [[b"11", b"0"], [b"11", b"1"]]
    (package / "limit.py").write_text("LIMIT = 5")
    assert use() == [b"5", b"0"]
