"""The PDB's indexes of chain sequences and of resolutions, and its entry ids."""

import io
import math
import re
from collections.abc import Collection
from email.utils import parsedate

import pandas as pd
from Bio.SeqIO.FastaIO import SimpleFastaParser

from nonet.errors import InputError
from nonet.io.atomic import PathLike
from nonet.io.ledger import Ledger
from nonet.io.streams import GIB, open_binary
from nonet.providers.locations import filled
from nonet.providers.reading import head, lines

# The sequences of 900,000 chains have 0.3 GB.
_LIMIT = 8 * GIB
_ENTRY = re.compile(r"[0-9][0-9a-z]{3}|pdb_[0-9a-z]{8}")
_HEADER = re.compile(r"\S+_(\S+)\s+mol:(\w+)\s+length:(\d*)")


def entry_id(name: str) -> str:
    """Spell 1ABC and pdb_00001abc alike, as 1abc. Return "" if `name` is no entry id."""
    entry = name.strip().lower().removeprefix("pdb_0000")
    return entry if _ENTRY.fullmatch(entry) else ""


def entry_location(template: str, entry: str) -> str:
    long_id = entry if entry.startswith("pdb_") else f"pdb_0000{entry}"
    return filled(template, id=entry, ID=entry.upper(), middle=entry[-3:-1], long_id=long_id)


def read_chains(path: PathLike, entries: Collection[str], *, ledger: Ledger) -> pd.DataFrame:
    """Return the protein chains of `entries`: `entry chain sequence`."""
    check_sequences(path)
    spellings = {spelling: e for e in entries for spelling in (e, e.upper(), f"pdb_0000{e}")}
    chains = []
    with open_binary(path, limit=_LIMIT) as stream:
        for header, sequence in SimpleFastaParser(io.TextIOWrapper(stream, "utf-8-sig", "replace")):
            # Extended ids hold an underscore themselves, at position 3.
            if (entry := spellings.get(header[: header.find("_", 4)])) is None:
                continue
            if chain := _protein_chain(header, sequence, path):
                chains.append((entry, chain, sequence))
            else:
                ledger.tally("chain of DNA or RNA, or without a sequence", 1)
    _protein_chain(header, sequence, path)  # A cut file shows in its last record.
    table = pd.DataFrame(chains, columns=["entry", "chain", "sequence"], dtype=str)
    return table.drop_duplicates(["entry", "chain"])


def _protein_chain(header: str, sequence: str, path: PathLike) -> str:
    """Return the chain's name, or "" if it is no protein."""
    if not (match := _HEADER.match(header)):
        raise InputError(f"{path}: '>{header[:60]}' is not a header of pdb_seqres.txt.")
    chain, molecule, length = match.groups()
    if molecule == "protein" and length and len(sequence) != int(length):
        raise InputError(
            f"{path}: '>{header[:60]}' has {len(sequence)} residues, so the file is cut or edited."
        )
    return chain if molecule == "protein" and sequence else ""


def check_sequences(path: PathLike) -> None:
    with open_binary(path, limit=_LIMIT) as stream:
        start = head(stream, path)[:200].decode(errors="replace")
    if not (start.startswith(">") and _HEADER.match(start)):
        raise InputError(
            f"{path}, line 1: not the PDB's pdb_seqres.txt, whose lines begin like "
            "'>101m_A mol:protein length:154'."
        )


def resolutions_date(path: PathLike) -> str:
    """Check the index, and return the day in its preamble: `Mon Feb 20 00:00:00 EST 2023`."""
    read_resolutions(path)
    with open_binary(path, limit=GIB) as stream:
        preamble = head(stream, path)[:1000].decode(errors="replace").splitlines()[:3]
    day = next(filter(None, map(parsedate, preamble)), None)
    return "{}-{:02}-{:02}".format(*day) if day else ""


def read_resolutions(path: PathLike) -> dict[str, float]:
    """Return each entry's resolution in Å: the best of several, or NaN if it has none."""
    resolutions: dict[str, float] = {}
    with open_binary(path, limit=GIB) as stream:
        head(stream, path)
        for number, line in enumerate(lines(stream, path), 1):
            name, separator, cell = line.partition(";")
            if not (separator and (entry := entry_id(name))):
                continue
            try:
                value = float(cell.strip() or -1)
            except ValueError:
                raise InputError(
                    f"{path}, line {number}: {cell.strip()[:40]!r} is no resolution."
                ) from None
            known = resolutions.setdefault(entry, math.nan)
            if value > 0 and not known <= value:
                resolutions[entry] = value
    if not resolutions:
        raise InputError(f"{path}: not the PDB's resolu.idx, which has lines like '101M ; 2.07'.")
    return resolutions
