"""NCBI's gene2pubmed, which says what genes each paper is about."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nonet.errors import InputError
from nonet.io.atomic import PathLike
from nonet.io.streams import GIB, open_binary
from nonet.providers.reading import headings, table_batches

_COLUMNS = {"taxon": "tax_id", "gene": "GeneID", "paper": "PubMed_ID"}
# The file of all organisms has about 2 GB.
_LIMIT = 32 * GIB


def read_publications(path: PathLike, *, taxon: int) -> pd.DataFrame:
    """Return the rows of `taxon`, as the numbers `gene` (Entrez) and `paper` (PubMed)."""
    with open_binary(path, limit=_LIMIT) as stream:
        batches = table_batches(stream, path, _COLUMNS, integers=_COLUMNS)
        rows = pa.concat_tables(table.filter(pc.field("taxon") == taxon) for table in batches)
    if not len(rows):
        raise InputError(
            f"{path}: it has no paper on taxon {taxon}. Name the file of that organism, or set "
            "`sources.publications` to null."
        )
    papers: pd.DataFrame = rows.drop_columns("taxon").to_pandas()
    return papers


def check_publications(path: PathLike) -> None:
    with open_binary(path, limit=_LIMIT) as stream:
        headings(stream, path, _COLUMNS.values())
