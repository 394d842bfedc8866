"""The programs and optional packages that a config needs."""

import shutil
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

from nonet.errors import InputError


def check_requirements(config: Mapping[str, Any]) -> None:
    if config["language_model"] and not find_spec("transformers"):
        raise InputError(
            "`language_model` needs this, in nonet's folder: pip install '.[language-model]'. "
            "To do without it, set `language_model: null` in the config."
        )
    if "biological" in config["studies"] and config["aligner"] == "blastp":
        for program in ("blastp", "makeblastdb"):
            if not shutil.which(program):
                raise InputError(
                    f"`{program}` is not installed. Install BLAST+ (`apt install ncbi-blast+` or "
                    "`brew install blast`), or set `aligner: seeded` in the config."
                )
