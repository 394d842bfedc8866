"""Where sources are: URLs, local paths and templates. Light, as the Snakefile imports it."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

# The environment variable in which jobs get `cache`, `attempts` and `connections`, as JSON.
DOWNLOADS = "NONET_DOWNLOADS"
_FIELD = re.compile(r"\{(\w+)\}")
# Releases as addresses spell them: GO, UniProt, BioGRID, STRING and the PDB's snapshots.
_RELEASE = re.compile(r"\d{4}-\d\d-\d\d|20\d\d_\d\d|\d+\.\d+\.\d+|v\d+\.\d|(?<=/)20\d{6}(?=/)")


def is_url(location: str) -> bool:
    return location.startswith(("https://", "http://"))


def named_release(location: str) -> str:
    """The release in a URL's path or a file's name; "" for a current release."""
    name = urlsplit(location).path if is_url(location) else Path(location).name
    return next(iter(_RELEASE.findall(name)), "")


def filled(template: str, **fields: Any) -> str:
    """Fill in the named `{fields}`, and leave all other braces as they are."""
    return _FIELD.sub(lambda field: str(fields.get(field[1], field[0])), template)


def located(sources: Mapping[str, str | None], organism: Mapping[str, Any]) -> dict[str, str]:
    """Return the sources that are set, with the organism and the home folder filled in."""
    return {
        source: filled(os.path.expanduser(location), taxon=organism["taxon"], code=organism["code"])  # noqa: PTH111
        for source, location in sources.items()
        if location
    }


def template_folder(template: str) -> str:
    """The folder that holds all the files of a local template."""
    return str(Path(_FIELD.split(template)[0] + "file").parent)
