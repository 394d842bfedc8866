"""The programs and optional packages that a config needs."""

import shutil
from collections.abc import Mapping
from typing import Any

from nonet.errors import InputError


def check_requirements(config: Mapping[str, Any]) -> None:
    if "biological" in config["studies"] and config["aligner"] == "blastp":
        for program in ("blastp", "makeblastdb"):
            if not shutil.which(program):
                raise InputError(
                    f"`{program}` is not installed. Install BLAST+ (`apt install ncbi-blast+` or "
                    "`brew install blast`), or set `aligner: smith-waterman` in the config."
                )
