"""Files from outside, plain or compressed, with damage and size checked as they are read."""

import codecs
import io
import lzma
import unicodedata
import zipfile
import zlib
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from isal.isal_zlib import error as IsalError
from xopen import xopen

from nonet.errors import InputError
from nonet.io.atomic import PathLike

if TYPE_CHECKING:
    import pandas as pd

GIB = 2**30
PACKED = {".gz", ".bz2", ".xz", ".zst"}
_DAMAGE: Any = (EOFError, OSError, zlib.error, IsalError, lzma.LZMAError, zipfile.BadZipFile)


class _Checked(io.RawIOBase):
    def __init__(self, stream: IO[bytes], name: PathLike, limit: int) -> None:
        self._stream, self._name, self._limit, self._count = stream, name, limit, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._take(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def readall(self) -> bytes:
        return b"".join(iter(lambda: self._take(2**16), b""))

    def _take(self, size: int) -> bytes:
        try:
            data = self._stream.read(size)
        except _DAMAGE as error:
            raise InputError(f"{self._name}: the file is truncated or damaged ({error}).") from None
        self._count += len(data)
        if self._count > self._limit:
            raise InputError(
                f"{self._name}: it unpacks to more than {self._limit / 2**20:,.0f} MB, "
                "the limit for such a file."
            )
        return data

    def close(self) -> None:
        self._stream.close()
        super().close()


def checked(stream: IO[bytes], name: PathLike, *, limit: int = 64 * GIB) -> IO[bytes]:
    """Guard a decompressing `stream`, such as a member of an archive."""
    return io.BufferedReader(_Checked(stream, name, limit), 2**18)


def format_suffix(path: PathLike) -> str:
    """The suffix that names a file's format, in lower case: `.sif` for `NET.SIF.gz`."""
    name = Path(str(path).lower())
    return Path(name.stem).suffix if name.suffix in PACKED else name.suffix


def open_binary(path: PathLike, *, limit: int = 64 * GIB) -> IO[bytes]:
    """Open a plain, gzip, bzip2, xz or zstd file that unpacks to at most `limit` bytes."""
    try:
        size = Path(path).stat().st_size
        stream = xopen(path, "rb", threads=0)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from None
    if size > limit:
        stream.close()
        raise InputError(f"{path}: {size / 2**20:,.0f} MB; the limit is {limit / 2**20:,.0f} MB.")
    return checked(stream, path, limit=limit)


def read_bytes(path: PathLike, *, limit: int = 2 * GIB) -> bytes:
    with open_binary(path, limit=limit) as stream:
        return stream.read()


def read_text(path: PathLike, *, limit: int = GIB) -> str:
    """Return a file's text with `\\n` line ends, or a Parquet table as TSV.

    Bytes that are not UTF-8 become U+FFFD, which readers refuse only in the cells that they use.
    """
    if format_suffix(path) == ".parquet":
        return read_parquet(path).to_csv(sep="\t", index=False)
    data = read_bytes(path, limit=limit)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path}: a workbook or zip archive. Save the table as CSV or TSV.")
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_utf16 else "utf-8", "replace").replace("\ufeff", "")
    if "\0" in text:
        raise InputError(f"{path}: not a text file. Save it as CSV or TSV in UTF-8.")
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


def read_parquet(path: PathLike) -> "pd.DataFrame":
    """A user's Parquet table, with an index of names as its first column."""
    import pandas as pd

    try:
        table = pd.read_parquet(path)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: not readable as Parquet ({error}).") from None
    return table.reset_index(drop=table.index.name is None and table.index.dtype.kind == "i")
