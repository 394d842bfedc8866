"""All that it takes to repeat a study."""

import platform
import re
from collections.abc import Mapping
from contextlib import suppress
from importlib import metadata
from typing import Any


def provenance(config: Mapping[str, Any], sources: Any, code: str = "") -> dict[str, Any]:
    """`sources` holds the checksum of each file, and `code` the digest of nonet's code."""
    return {
        "nonet": metadata.version("nonet"),
        "code": code,
        "versions": package_versions(),
        "platform": f"{platform.system()} {platform.machine()}",
        "seed": config["seed"],
        "aligner": config["aligner"],
        "simulated": bool(config["simulate"]),
        "sources": sources,
        "config": config,
    }


def package_versions() -> dict[str, str]:
    """The version that this process would import, of each package that nonet can run with."""
    versions = {"python": platform.python_version()}
    for requirement in sorted(metadata.requires("nonet") or ()):
        if not re.search(r"extra == .dev", requirement):
            name = re.split(r"[^\w.-]", requirement)[0]
            with suppress(metadata.PackageNotFoundError):
                versions[name] = metadata.version(name)
    return versions
