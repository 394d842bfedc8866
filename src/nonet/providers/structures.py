"""The files of chosen PDB entries and AlphaFold DB models, downloaded or local."""

import json
import logging
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from nonet.errors import InputError
from nonet.io.streams import GIB, open_binary, read_bytes
from nonet.parallel import map_threads
from nonet.providers.cache import Cache, checksum
from nonet.providers.client import Absent, Client, progress_bar
from nonet.providers.locations import filled, is_url
from nonet.providers.pdb import entry_id, entry_location
from nonet.providers.reading import blocks, head

# The largest entry has 0.5 GB.
_STRUCTURE_LIMIT, _REPLY_LIMIT = 2 * GIB, 2**26
# An entry's id in mmCIF, and in the legacy format.
_OWN_ID = re.compile(rb"(?m)^data_(\S+)|^HEADER.{56}(\w{4})")

Name = TypeVar("Name")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Stored:
    """A structure's file. `origin` is the key of its template under `sources`.

    `identity` is 100 for a model that is known to be of UniProt's sequence.
    """

    entry: str
    origin: str
    path: Path
    sha256: str
    identity: float = math.nan


@dataclass(frozen=True)
class StructureStore:
    """Files by the templates of the same names under `sources`, of which two may be lacking.

    `max_missing` is the share of files that may be absent; more means a fault at the source.
    """

    cache: Cache
    client: Client
    max_missing: float
    structures: str
    obsolete_structures: str | None = None
    alphafold: str | None = None

    def entry(self, entry: str) -> Stored:
        """Return the file of a PDB entry, or raise Absent."""
        check = partial(_check_structure, entry=entry)
        try:
            location = entry_location(self.structures, entry)
            return Stored(entry, "structures", *self._file("structures", location, check))
        except Absent:
            if not self.obsolete_structures:
                raise
        file = self._file("structures", entry_location(self.obsolete_structures, entry), check)
        return Stored(entry, "obsolete_structures", *file)

    def model(self, accession: str, sequence: str) -> Stored | str:
        """Return the file of a protein's model or the reason why none fits, or raise Absent."""
        location = filled(self.alphafold or "", accession=accession)
        if re.search(r"\.(cif|pdb)(\.\w+)?$", location):
            file = self._file("alphafold", location, _check_structure)
            return Stored(f"AF-{accession}-F1", "alphafold", *file)
        # The reply also lists isoforms and complexes, in no order.
        models = [
            model
            for model in _read_reply(self._file("alphafold", location, _read_reply)[0])
            if model.get("uniprotAccession") == accession and not model.get("isComplex")
        ]
        if not models:
            raise Absent(f"{location} lists no model")
        if not (whole := [model for model in models if model["sequence"] == sequence]):
            return "another sequence than UniProt's"
        best = max(whole, key=lambda model: (model.get("globalMetricValue", 0), model["cifUrl"]))
        file = self._file("alphafold", best["cifUrl"], _check_structure)
        return Stored(best["modelEntityId"], "alphafold", *file, identity=100)

    def each(
        self, names: Sequence[Name], use: Callable[[Name], Result], what: str, *, expected: bool
    ) -> dict[Name, Result | str]:
        """Call `use` on several names at a time. A name whose file is absent gets the reason.

        If the files are `expected` to be there, more than `max_missing` absent ones stop the run.
        """
        absent: list[Absent] = []
        allowed = max(1, int(self.max_missing * len(names))) if expected else len(names)

        def use_one(name: Name) -> Result | str:
            try:
                return use(name)
            except Absent as error:
                logging.info("Absent: %s", error)
                absent.append(error)
                if len(absent) <= allowed:
                    return "no file of it at the source"
                raise InputError(
                    f"More than {allowed:,} of {len(names):,} {what} are absent. Correct their "
                    "address in `sources`, or raise `downloads.max_missing`. "
                    f"The first: {absent[0]}"
                ) from None
            finally:
                bar.update()

        with progress_bar(what, len(names), " files") as bar:
            results = map_threads(use_one, names, self.client.connections)
            return dict(zip(names, results, strict=True))

    def _file(self, source: str, location: str, check: Callable[[Path], Any]) -> tuple[Path, str]:
        """Return a file's path and checksum."""
        if not is_url(location):
            if not Path(location).is_file():
                raise Absent(f"{location}: no such file.")
            check(Path(location))
            return Path(location), checksum(location)

        def release(path: Path, _: str) -> str:
            check(path)
            return "files"

        transfer = partial(self.client.download, location)
        receipt = self.cache.fetch(source, location, transfer=transfer, check=release, pack=True)
        return self.cache.folder / receipt.file, receipt.sha256


def _check_structure(path: Path, entry: str = "") -> None:
    with open_binary(path, limit=_STRUCTURE_LIMIT) as stream:
        named = _OWN_ID.search(head(stream, path))
        # Reading to the end has gzip verify its checksum.
        atoms = sum(
            bool(re.search(rb"(?m)^(ATOM |HETATM)", b)) for b in blocks(stream, path, b"\n")
        )
    if not atoms:
        raise InputError(f"{path}: not a structure in mmCIF or PDB format; it lists no atoms.")
    # A server may answer for an obsolete entry with its successor, whose chains have other names.
    other = entry_id((named[1] or named[2]).decode(errors="replace")) if named else ""
    if entry and other not in ("", entry):
        raise Absent(f"{path}: it holds the entry {other}, not {entry}.")


def _read_reply(path: Path) -> list[dict[str, Any]]:
    try:
        models = json.loads(read_bytes(path, limit=_REPLY_LIMIT))
        if isinstance(models, list) and all(
            is_url(model["cifUrl"]) and model["sequence"] and model["modelEntityId"]
            for model in models
        ):
            return models
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise InputError(
        f"{path}: not a reply of AlphaFold DB's API, which lists models with a cifUrl, a sequence "
        "and a modelEntityId. Check `sources.alphafold`."
    )
