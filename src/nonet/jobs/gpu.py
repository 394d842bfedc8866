"""Whether the jobs of this run will share one machine's GPU. The default profile asks."""

import os
import shutil
import sys


def shares_a_gpu() -> bool:
    """Told without torch, which takes seconds to load. Any other profile sets its own limit."""
    visible = os.environ.get("CUDA_VISIBLE_DEVICES") not in ("", "-1")
    elsewhere = "SNAKEMAKE_PROFILE" in os.environ or any(
        word.startswith(("--profile", "--executor")) for word in sys.argv
    )
    return visible and bool(shutil.which("nvidia-smi")) and not elsewhere
