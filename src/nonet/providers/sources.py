"""A study's own copy of each downloaded source, and the record of what all its sources were."""

import hashlib
import logging
import re
import shutil
import zipfile
from collections.abc import Callable
from datetime import date, timedelta
from email.utils import parsedate
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from nonet.errors import InputError
from nonet.io.atomic import PathLike, atomic_path
from nonet.io.streams import open_binary
from nonet.providers import biogrid, go, pdb, publications, string_db, uniprot, uniprot_search
from nonet.providers.cache import Cache, Receipt, changed_on, checksum
from nonet.providers.client import Client
from nonet.providers.locations import is_url, named_release
from nonet.providers.reading import read_through

_OLD = timedelta(days=90)
_RELEASE, _MADE = "release", "day on which the file was made"
_CHANGED, _RETRIEVED = "day of the last change on disk", "day of the download"


def stated_release(source: str, path: PathLike, organism: str) -> str:
    """Check that the file begins as `source` should. Return its stated release or date, or ""."""
    checks: dict[str, Callable[[PathLike], str | None]] = {
        "biogrid": partial(biogrid.biogrid_release, organism=organism),
        "string": string_db.check_links,
        "string_proteins": string_db.check_proteins,
        "uniprot": uniprot.check_uniprot,
        "pdb_sequences": pdb.check_sequences,
        "pdb_resolution": pdb.resolutions_date,
        "publications": publications.check_publications,
        "earlier_publications": publications.check_publications,
        "ontology": go.ontology_release,
        "annotations": go.annotations_release,
        "earlier_annotations": go.annotations_release,
    }
    return checks[source](path) or ""


def obtain(
    source: str,
    url: str,
    copy: PathLike,
    receipt_path: PathLike,
    *,
    organism: str,
    refresh: str | None,
    cache: Cache,
    client: Client,
) -> Receipt:
    """Put `url`'s file at `copy`. An earlier receipt pins its content until `refresh` passes it."""
    if uniprot_search.is_search(url):
        url = uniprot_search.table_url(url)
    pinned = Receipt.load(receipt_path)
    if pinned and not pinned.answers(url, refresh):
        pinned = None
    if pinned and pinned.is_of(Path(copy)):
        return pinned
    if pinned and pinned.is_of(cache.folder / pinned.file):
        receipt = pinned
    else:
        receipt = _fetch(source, url, organism, refresh, cache, client)
    if pinned and receipt.sha256 != pinned.sha256:
        raise InputError(
            f"{url}: this study's copy from {pinned.retrieved} is damaged or gone, and the "
            f"provider's file has changed since. Restore {cache.folder / pinned.file}, or take the "
            f"new file by deleting {receipt_path}."
        )
    with atomic_path(copy) as temporary:
        shutil.copyfile(cache.folder / receipt.file, temporary)
    receipt.save(receipt_path)
    return receipt


def _fetch(
    source: str, url: str, organism: str, refresh: str | None, cache: Cache, client: Client
) -> Receipt:
    named = named_release(url)

    def transfer(path: Path) -> str:
        if uniprot_search.is_search(url):
            return uniprot_search.download_search(client, url, path)
        modified = parsedate(client.download(url, path, progress=True))
        return "{}-{:02}-{:02}".format(*modified) if modified else ""

    def check(path: Path, served: str) -> str:
        stated = stated_release(source, path, organism)
        if zipfile.is_zipfile(path):
            biogrid.check_archive(path)
        else:
            with open_binary(path) as stream:
                read_through(stream)
        return named or stated or served

    folder = source.removeprefix("earlier_")
    receipt = cache.fetch(folder, url, transfer=transfer, check=check, refresh=refresh)
    if not named and receipt.retrieved < (date.today() - _OLD).isoformat():
        logging.warning(
            "%s comes from the cache, as of %s. For today's release set `downloads.refresh: %s`.",
            url,
            receipt.retrieved,
            date.today(),
        )
    return receipt


def file_record(source: str, location: str, path: PathLike, organism: str) -> dict[str, Any]:
    """What to record of a source. `path` is its receipt if it is a URL, and else the file.

    `release` is never empty, and `release_is` says what it stands for.
    """
    named = named_release(location)
    if not is_url(location):
        stated = named or stated_release(source, path, organism)
        last_resort = (changed_on(path), _CHANGED)
        record = {"path": location, "sha256": checksum(path)}
    elif receipt := Receipt.load(path):
        stated, last_resort = receipt.release, (receipt.retrieved, _RETRIEVED)
        record = {"url": receipt.url, "sha256": receipt.sha256, "retrieved": receipt.retrieved}
    else:
        raise InputError(f"{path}: damaged. Delete it and run again.")
    # GO's files are made some days before the release that they belong to.
    is_date = not named and re.fullmatch(r"\d{4}-\d\d-\d\d", stated)
    release, meaning = (stated, _MADE if is_date else _RELEASE) if stated else last_resort
    return record | {"release": release, "release_is": meaning}


def template_record(template: str, files: pd.DataFrame) -> dict[str, Any]:
    """What to record of a template's `files`: one checksum over all of theirs."""
    checksums = sorted(set(files["sha256"]))
    release, meaning = files["changed"].max(), _RETRIEVED if is_url(template) else _CHANGED
    if named := named_release(template):
        release, meaning = named, _RELEASE
    return {
        "url" if is_url(template) else "path": template,
        "sha256": hashlib.sha256("".join(checksums).encode()).hexdigest(),
        "files": len(checksums),
        "release": release,
        "release_is": meaning,
    }


def folder_record(folder: str) -> dict[str, Any]:
    paths = [path for path in Path(folder).rglob("*") if path.is_file()]
    files = {"sha256": map(checksum, paths), "changed": map(changed_on, paths)}
    return template_record(str(folder), pd.DataFrame({k: list(v) for k, v in files.items()}))
