"""The time and memory of a job. Snakemake's `benchmark:` would see only the launcher's client."""

import resource
import sys
import time

from nonet.io.atomic import PathLike, write_text


class Usage:
    def __init__(self) -> None:
        self._started = time.monotonic(), time.process_time()

    def save(self, path: PathLike) -> None:
        """Write seconds, CPU seconds and peak megabytes, under Snakemake's names for them."""
        seconds, cpu = time.monotonic() - self._started[0], time.process_time() - self._started[1]
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        megabytes = peak / 2 ** (20 if sys.platform == "darwin" else 10)
        write_text(f"s\tcpu_time\tmax_rss\n{seconds:.3f}\t{cpu:.3f}\t{megabytes:.0f}\n", path)
