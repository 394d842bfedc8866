"""Snakemake starts jobs with Python's path unquoted, so that path must need no quotes."""

import hashlib
import os
import re
import sys
from pathlib import Path

from platformdirs import user_cache_path

from nonet.errors import InputError


def needs_quotes(path: str) -> bool:
    return bool(re.search(r"[^\w@%+=:,./-]", path))


def plain_python() -> str:
    """Return this Python, by way of a link to its environment if its own path will not do."""
    if not needs_quotes(sys.executable):
        return sys.executable
    name = hashlib.sha256(os.fsencode(sys.prefix)).hexdigest()[:12]
    link = user_cache_path("nonet") / "environments" / name
    if needs_quotes(str(link)):
        raise InputError(
            f"Snakemake cannot start {sys.executable}, as its path has a space or a special "
            "character. Install nonet elsewhere, or set XDG_CACHE_HOME to a folder without one."
        )
    if not link.is_symlink():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(sys.prefix)
    return str(link / Path(sys.executable).relative_to(sys.prefix))


def restart_from_plain_path(*, after_chdir: bool = False) -> None:
    """Start this process's command again with `plain_python`, if that is another."""
    if (python := plain_python()) == sys.executable:
        return
    if after_chdir:
        raise InputError("With a space in Python's path, --directory needs `nonet run`.")
    os.execv(python, [python, *sys.orig_argv[1:]])
