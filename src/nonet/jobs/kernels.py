"""Keep numba's cache in step with the code."""

import os
from contextlib import suppress
from pathlib import Path

from nonet.jobs.digest import imports, library_files, reachable


def drop_stale_kernels() -> None:
    """Have a kernel compiled again if any module that its file imports has changed.

    numba looks only at the kernel's own file, yet it freezes the constants and the other kernels
    that it takes from elsewhere.
    """
    shared = os.environ.get("NUMBA_CACHE_DIR")
    for module in library_files():
        if any(name.partition(".")[0] == "numba" for name in imports(module)):
            changed = max(path.stat().st_ctime_ns for path in reachable(module))
            pattern = f"{module.stem}.*.nbi"
            indexes = [*(module.parent / "__pycache__").glob(pattern)]
            indexes += Path(shared).glob(f"{module.parent.name}_*/{pattern}") if shared else ()
            for index in indexes:
                with suppress(OSError):  # Another user's, or another run was quicker.
                    if index.stat().st_mtime_ns < changed:
                        index.unlink()
