"""BioGRID's TAB 3 files, loose or in their archive."""

import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nonet.errors import InputError
from nonet.io.atomic import PathLike
from nonet.io.ledger import Ledger
from nonet.io.streams import GIB, checked, open_binary
from nonet.providers.pairs import Pairs
from nonet.providers.reading import head, headings, read_through, table_batches

# The file of all organisms has 1.5 GB.
_LIMIT = 16 * GIB
_NULL = "-"
_GENE = {
    "id": "BioGRID ID",
    "symbol": "Official Symbol",
    "synonyms": "Synonyms",
    "accessions": "SWISS-PROT Accessions",
    "entrez": "Entrez Gene",
    "systematic": "Systematic Name",
}
_COLUMNS = {
    "type": "Experimental System Type",
    "author": "Author",
    "publication": "Publication Source",
} | {
    f"{ours}_{side}": f"{heading} Interactor {side}"
    for ours, heading in (_GENE | {"taxon": "Organism ID"}).items()
    for side in "AB"
}
_REQUIRED = ("type", "id_A", "id_B", "symbol_A", "symbol_B", "taxon_A", "taxon_B")
_TYPES = ("physical", "genetic")


def read_biogrid(
    path: PathLike, *, taxon: int, organism: str, types: Collection[str], ledger: Ledger
) -> Pairs:
    """Return the interactions of the given `types` that have both ends in `taxon`."""
    rows, ends, descriptions = 0, [], []
    for table in _batches(path, organism):
        rows += len(table)
        typed = table.filter(pc.is_in(table["type"], pa.array(types)))
        kept = _within(typed, taxon)
        ledger.tally("interaction of another type", len(table) - len(typed))
        ledger.tally("interaction with another organism", len(typed) - len(kept))
        ends.append(kept.select(["id_A", "id_B"]))
        descriptions.append(_descriptions(kept))
    ids = pa.concat_tables(ends)
    if not len(ids):
        raise InputError(
            f"{path}: none of its {rows:,} rows is a {' or '.join(types)} interaction within taxon "
            f"{taxon}. Check `organism.taxon`; BioGRID files microbes under their strain."
        )
    ledger.remain("BioGRID", "rows", rows)
    ledger.remain(f"{' or '.join(types).capitalize()}, within the organism", "rows", len(ids))
    genes = _genes(pa.concat_tables(descriptions))
    known = pa.array(genes["id"], pa.string())
    return Pairs(genes, np.column_stack([pc.index_in(side, known) for side in ids.columns]))


def read_reports(path: PathLike, ids: Sequence[str], *, taxon: int, organism: str) -> pd.DataFrame:
    """Return the rows that join two of the genes `ids`: positions `a` and `b`, `type`, and the
    `year` and PubMed id (`paper`) of their publication, which are 0 where the file has none.
    """

    def number(cells: pa.ChunkedArray, pattern: str) -> pa.ChunkedArray:
        found = pc.struct_field(pc.extract_regex(cells, pattern), "number")
        return found.cast(pa.int32()).fill_null(0)

    known, parts = pa.array(ids, pa.string()), []
    for table in _batches(path, organism):
        rows = _within(table, taxon)
        columns = {
            "a": pc.index_in(rows["id_A"], known),
            "b": pc.index_in(rows["id_B"], known),
            "type": rows["type"],
            "year": number(rows["author"], r"\((?P<number>\d{4})\)\W*$"),
            "paper": number(rows["publication"], r"(?i)^pubmed:(?P<number>\d{1,9})$"),
        }
        parts.append(pa.table(columns).drop_null())
    reports: pd.DataFrame = pa.concat_tables(parts).to_pandas()
    return reports


def _batches(path: PathLike, organism: str) -> Iterator[pa.Table]:
    with _open(path, organism) as (stream, name):
        for table in table_batches(stream, name, _COLUMNS, optional=_COLUMNS.keys() - _REQUIRED):
            kind = pc.ascii_lower(pc.ascii_trim_whitespace(table["type"]))
            if unknown := sorted(set(pc.unique(kind).to_pylist()) - {*_TYPES}):
                raise InputError(
                    f"{name}: its column '{_COLUMNS['type']}' holds {unknown[0][:40]!r}, where "
                    f"BioGRID writes {' or '.join(_TYPES)}. The file has been edited."
                )
            yield table.drop_columns("type").append_column("type", kind)


def _within(rows: pa.Table, taxon: int) -> pa.Table:
    return rows.filter(pc.and_(*(pc.equal(rows[f"taxon_{side}"], str(taxon)) for side in "AB")))


def biogrid_release(path: PathLike, organism: str) -> str:
    with _open(path, organism) as (stream, name):
        headings(stream, name, [_COLUMNS[column] for column in _REQUIRED])
    versions = re.findall(r"-(\d+\.\d+\.\d+)\.", name.removeprefix(str(path)))
    return versions[-1] if versions else ""


def check_archive(path: PathLike) -> None:
    """Verify every member, as a study of another organism may use the same cached file."""
    with _archive(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > _LIMIT:
            raise InputError(f"{path}: it unpacks to more than the limit of {_LIMIT // GIB} GB.")
        for member in archive.infolist():
            with _open_member(archive, member, path) as stream:
                read_through(stream)


@contextmanager
def _open(path: PathLike, organism: str) -> Iterator[tuple[IO[bytes], str]]:
    with open_binary(path, limit=_LIMIT) as stream:
        if not head(stream, path).startswith(b"PK"):
            yield stream, str(path)
            return
    with _archive(path) as archive:
        member = _member(archive, organism, path)
        with _open_member(archive, member, path) as stream:
            yield stream, f"{path} ({member.filename})"


@contextmanager
def _archive(path: PathLike) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (zipfile.BadZipFile, RuntimeError) as error:
        raise InputError(f"{path}: the archive is truncated or damaged ({error}).") from None


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: PathLike) -> IO[bytes]:
    name = f"{path} ({member.filename})"
    return checked(archive.open(member), name, limit=_LIMIT)


def _member(archive: zipfile.ZipFile, organism: str, path: PathLike) -> zipfile.ZipInfo:
    tables = [m for m in archive.infolist() if re.fullmatch(r"[^.].*\.txt", Path(m.filename).name)]
    label = f"-{organism.replace(' ', '_')}-".lower()
    matches = tables if len(tables) == 1 else [m for m in tables if label in m.filename.lower()]
    if len(matches) != 1:
        genus = label[:5]
        near = [m.filename for m in tables if genus in m.filename.lower()][:5]
        raise InputError(
            f"{path}: {len(matches)} of its {len(tables)} files are named after '{organism}'. "
            f"Set `organism.name` as the archive spells it{': ' if near else ''}{', '.join(near)}."
        )
    return matches[0]


def _descriptions(rows: pa.Table) -> pa.Table:
    """The distinct ways in which `rows` describe their genes, and how often."""
    sides = [
        rows.select([f"{column}_{side}" for column in _GENE]).rename_columns(list(_GENE))
        for side in "AB"
    ]
    grouped = pa.concat_tables(sides).group_by(list(_GENE), use_threads=False)
    return grouped.aggregate([([], "count_all")])


def _genes(descriptions: pa.Table) -> pd.DataFrame:
    """One row a gene. Where rows disagree on its symbol, the commonest wins."""
    merged = descriptions.group_by(list(_GENE), use_threads=False).aggregate([("count_all", "sum")])
    symbols: dict[str, Counter[str]] = defaultdict(Counter)
    lists: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for row in merged.to_pylist():
        gene = row["id"]
        symbols[gene].update(dict.fromkeys(_cells(row["symbol"]), row["count_all_sum"]))
        lists["synonyms"][gene].update(_cells(row["symbol"], row["synonyms"]))
        lists["accessions"][gene].update(_cells(row["accessions"]))
        lists["entrez"][gene].update(_cells(row["entrez"]))
        lists["identifiers"][gene].update(_cells(row["systematic"]), [f"BioGRID:{gene}"])
    ids = sorted(symbols)
    commonest = [max(sorted(symbols[g]), key=symbols[g].__getitem__, default=g) for g in ids]
    columns = {name: [sorted(cells[gene]) for gene in ids] for name, cells in lists.items()}
    return pd.DataFrame({"id": ids, "symbol": commonest} | columns)


def _cells(*cells: str | None) -> list[str]:
    return [item for cell in cells if cell and cell != _NULL for item in cell.split("|")]
