"""UniProt's reviewed entries, from a search's table or from a release's flat file."""

import io
import re
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa
from Bio import SwissProt
from isal import igzip

from nonet.errors import InputError
from nonet.io.atomic import PathLike
from nonet.io.ledger import Ledger
from nonet.io.streams import GIB, checked, open_binary
from nonet.providers.reading import blocks, head, headings, table_batches

# A search's field names, and their headings in its table.
FIELDS = {
    "accession": "Entry",
    "reviewed": "Reviewed",
    "organism_id": "Organism (ID)",
    "protein_name": "Protein names",
    "gene_primary": "Gene Names (primary)",
    "gene_synonym": "Gene Names (synonym)",
    "gene_oln": "Gene Names (ordered locus)",
    "xref_biogrid": "BioGRID",
    "xref_string": "STRING",
    "xref_geneid": "GeneID",
    "xref_ensembl_full": "Ensembl",
    "xref_sgd": "SGD",
    "xref_mgi": "MGI",
    "xref_pdb": "PDB",
    "xref_pfam": "Pfam",
    "sequence": "Sequence",
}
_REQUIRED = ("accession", "gene_primary", "xref_pdb", "sequence")
_DATABASES = ("biogrid", "string", "geneid", "sgd", "mgi", "pdb", "pfam")
# Swiss-Prot's flat file has 4 GB.
_LIMIT = 32 * GIB
_ENSEMBL = re.compile(r"ENS[A-Z]*[GTP]\d{6,}")
_ACCESSION = re.compile(r"[A-Z0-9]{6,10}")
_EVIDENCE_TAG = re.compile(r" ?\{[^}]*\}")
# References, comments and features are most of an entry, and of the time that parsing takes.
_UNUSED_LINES = re.compile(r"\n(?:R[A-Z]|CC|FT)   .*")

Entry = dict[str, Any]


def read_uniprot(path: PathLike, *, taxon: int, network: str, ledger: Ledger) -> pd.DataFrame:
    """Return the reviewed entries of `taxon`, sorted by accession.

    `accession`, `description` and `sequence` are text. `secondary` (accessions), `symbols`,
    `synonyms`, `loci`, `ensembl` and each of `_DATABASES` are lists. `network` is the database
    whose cross-references a table must have.
    """
    with open_binary(path, limit=_LIMIT) as stream:
        start = head(stream, path)
        if _is_tar(start):
            entries = _from_tar(stream, path, taxon)
        elif start.startswith(b"ID   "):
            entries = list(_from_flat_file(stream, path, taxon))
        else:
            entries = list(_from_table(stream, path, taxon, network, ledger))
    if not entries:
        raise InputError(f"{path}: no reviewed entry of taxon {taxon}. Check `organism.taxon`.")
    table = pd.DataFrame(entries).drop_duplicates("accession")
    if odd := [name for name in table["accession"] if not _ACCESSION.fullmatch(name)]:
        raise InputError(f"{path}: {odd[0][:40]!r} is not a UniProt accession.")
    return table.sort_values("accession", ignore_index=True)


def check_uniprot(path: PathLike) -> None:
    with open_binary(path, limit=_LIMIT) as stream:
        start = head(stream, path)
        if not _is_tar(start) and not start.startswith(b"ID   "):
            headings(stream, path, [FIELDS[field] for field in _REQUIRED])


def _is_tar(start: bytes) -> bool:
    return start[257:262] == b"ustar"


def _from_table(
    stream: IO[bytes], path: PathLike, taxon: int, network: str, ledger: Ledger
) -> Iterator[Entry]:
    optional = FIELDS.keys() - {*_REQUIRED, f"xref_{network}"}
    rows = pa.concat_tables(table_batches(stream, path, FIELDS, optional=optional)).to_pylist()
    for row in rows:
        status = "reviewed" if row["reviewed"] is None else row["reviewed"].strip().lower()
        if status not in ("reviewed", "unreviewed", ""):
            raise InputError(
                f"{path}: its column 'Reviewed' holds {status[:40]!r}, where UniProt writes "
                "reviewed or unreviewed. The file has been edited."
            )
        if status != "reviewed" or not row["sequence"]:
            ledger.tally("UniProt entry that is unreviewed or withdrawn", 1)
        elif row["organism_id"] not in (None, str(taxon)):
            ledger.tally("UniProt entry of another organism", 1)
        elif re.search(r"-\d+$", row["accession"]):
            ledger.tally("UniProt isoform", 1)
        else:
            yield {
                "accession": row["accession"],
                "secondary": [],
                "description": _first_name(row["protein_name"] or ""),
                "symbols": _items(row["gene_primary"]),
                "synonyms": re.findall(r"[^;\s]+", row["gene_synonym"] or ""),
                "loci": re.findall(r"[^;\s]+", row["gene_oln"] or ""),
                "ensembl": _ENSEMBL.findall(row["xref_ensembl_full"] or ""),
                "sequence": row["sequence"],
            } | {database: _items(row[f"xref_{database}"]) for database in _DATABASES}


def _items(cell: str | None) -> list[str]:
    """Split `a;b [P12345-2];` into its ids."""
    return [item for part in (cell or "").split(";") if (item := part.partition(" [")[0].strip())]


def _first_name(names: str) -> str:
    """Strip the other names, which follow in brackets, from `tRNA (Cys) ligase (EC 6) (CysRS)`."""
    name = re.split(r" \[(?:Cleaved into|Includes):", names)[0]
    while (shorter := re.sub(r" \((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)$", "", name)) != name:
        name = shorter
    return name


def _from_tar(stream: IO[bytes], path: PathLike, taxon: int) -> list[Entry]:
    try:
        with tarfile.open(fileobj=stream, mode="r|", bufsize=2**18) as archive:
            for member in archive:
                if Path(member.name).name == "uniprot_sprot.dat.gz":
                    name = f"{path} ({member.name})"
                    unpacked = igzip.open(archive.extractfile(member))
                    flat_file = checked(unpacked, name, limit=_LIMIT)
                    return list(_from_flat_file(flat_file, name, taxon))
    except tarfile.TarError as error:
        raise InputError(f"{path}: the archive is truncated or damaged ({error}).") from None
    raise InputError(f"{path}: the archive holds no uniprot_sprot.dat.gz.")


def _from_flat_file(stream: IO[bytes], name: PathLike, taxon: int) -> Iterator[Entry]:
    # Nine entries in ten are of other organisms, so find ours before parsing any.
    ours = re.compile(rb"\nOX   NCBI_TaxID=%d\b" % taxon)
    block = b""
    for block in blocks(stream, name, b"\n//"):
        for match in ours.finditer(block):
            start, end = block.rfind(b"\nID   ", 0, match.start()), block.find(b"\n//", match.end())
            text = block[start + 1 : end if end > 0 else None].decode(errors="replace")
            try:
                record = SwissProt.read(io.StringIO(_UNUSED_LINES.sub("", text) + "\n//\n"))
            except (ValueError, IndexError, AssertionError) as error:
                raise InputError(
                    f"{name}: {text[:24]!r} is truncated or damaged ({error})."
                ) from None
            if record.data_class == "Reviewed":
                yield _flat_entry(record)
    if block.strip():
        raise InputError(f"{name}: the file is truncated; its last entry has no closing //.")


def _flat_entry(record: Any) -> Entry:
    def names(kind: str) -> list[str]:
        cells = [gene[kind] for gene in record.gene_name if kind in gene]
        text = ", ".join(cell if isinstance(cell, str) else ", ".join(cell) for cell in cells)
        return [name for name in _EVIDENCE_TAG.sub("", text).split(", ") if name]

    links: dict[str, list[str]] = {database: [] for database in _DATABASES}
    for database, key, *_ in record.cross_references:
        links.get(database.lower(), []).append(key)
    ensembl = [cell for link in record.cross_references if link[0] == "Ensembl" for cell in link]
    titles = re.findall(r"Full=([^;]*)", _EVIDENCE_TAG.sub("", record.description))
    return {
        "accession": record.accessions[0],
        "secondary": record.accessions[1:],
        "description": next(iter(titles), ""),
        "symbols": names("Name"),
        "synonyms": names("Synonyms"),
        "loci": names("OrderedLocusNames"),
        "ensembl": _ENSEMBL.findall(" ".join(ensembl)),
        "sequence": record.sequence,
    } | links
