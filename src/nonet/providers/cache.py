"""The download cache, which any number of studies can use at once.

A file lies at `<source>/<release>/<checksum>-<name>` and never changes. `<source>/index/` says
which file each URL last gave, and holds the unfinished downloads and their locks.
"""

import gzip
import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock

from nonet.errors import InputError
from nonet.io.atomic import PathLike, write_text
from nonet.io.streams import read_bytes


@dataclass(frozen=True)
class Receipt:
    """`retrieved` is an ISO date, and `file` is relative to the cache."""

    url: str
    release: str
    sha256: str
    retrieved: str
    file: str

    def save(self, path: PathLike) -> None:
        write_text(json.dumps(asdict(self), indent=2) + "\n", path)

    @classmethod
    def load(cls, path: PathLike) -> "Receipt | None":
        """Return None if there is no readable receipt."""
        try:
            return cls(**json.loads(Path(path).read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def is_of(self, path: Path) -> bool:
        return path.is_file() and checksum(path) == self.sha256

    def answers(self, url: str, refresh: str | None) -> bool:
        return self.url == url and self.retrieved >= (refresh or "")


def checksum(path: PathLike) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def changed_on(path: PathLike) -> str:
    return date.fromtimestamp(Path(path).stat().st_mtime).isoformat()


@dataclass(frozen=True)
class Cache:
    folder: Path

    def fetch(
        self,
        source: str,
        url: str,
        *,
        transfer: Callable[[Path], str],
        check: Callable[[Path, str], str],
        refresh: str | None = None,
        pack: bool = False,
    ) -> Receipt:
        """Return the receipt of an intact copy of `url`, retrieved on or after the day `refresh`.

        If there is none, `transfer(path)` must complete the file. `check(path, what transfer
        returned)` must then return its release, or raise InputError to keep it out of the cache.
        With `pack`, a file that does not come as gzip is stored so.
        """
        key = self.folder / source / "index" / hashlib.sha256(url.encode()).hexdigest()[:24]
        lock, index, partial = map(key.with_suffix, (".lock", ".json", ".partial"))
        try:
            if known := self._intact(index, url, refresh):
                return known
            key.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(lock):
                if not (receipt := self._intact(index, url, refresh)):
                    hint = transfer(partial)
                    try:
                        release = check(partial, hint)
                    except InputError as error:
                        partial.unlink()
                        raise type(error)(str(error).replace(str(partial), url)) from None
                    receipt = self._admit(partial, source, url, release, pack)
                    receipt.save(index)
                # Whoever still waits for this lock will find the receipt, and write nothing.
                lock.unlink(missing_ok=True)
                return receipt
        except OSError as error:
            raise InputError(
                f"{self.folder}: {error.strerror or error}, while saving {url}. Make room or set "
                "`downloads.cache` to another folder, and run again."
            ) from None

    def _intact(self, index: Path, url: str, refresh: str | None) -> Receipt | None:
        known = Receipt.load(index)
        usable = known and known.answers(url, refresh) and known.is_of(self.folder / known.file)
        return known if usable else None

    def _admit(self, partial: Path, source: str, url: str, release: str, pack: bool) -> Receipt:
        name = _plain(Path(urlsplit(url).path).name)
        if pack and not name.endswith(".gz"):
            partial.write_bytes(gzip.compress(read_bytes(partial), 6, mtime=0))
            name += ".gz"
        sha256 = checksum(partial)
        file = Path(source, _plain(release) or "undated", f"{sha256[:12]}-{name}")
        (self.folder / file).parent.mkdir(exist_ok=True)
        partial.replace(self.folder / file)
        return Receipt(url, release, sha256, date.today().isoformat(), file.as_posix())


def _plain(name: str) -> str:
    """A server's text as one harmless part of a path."""
    return re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)[-100:].strip(".")
