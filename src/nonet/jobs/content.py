"""Checksums of a user's files and folders, which say whether their content has changed."""

import hashlib
import json
import time
from pathlib import Path

from nonet.io.atomic import PathLike, write_text
from nonet.providers.cache import checksum

# A mirror of the whole PDB would take hours to read, so its files are judged by size and time.
_LARGEST_FOLDER_READ = 20 << 30
# A file this fresh could be written again within the same tick of its file system's clock.
_SETTLING_SECONDS = 2


class Checksums:
    """Reads a file only if it was written, replaced or moved since `cache` last saw it."""

    def __init__(self, cache: PathLike) -> None:
        self._cache = Path(cache)
        self._known = json.loads(self._cache.read_bytes()) if self._cache.exists() else {}

    def of(self, path: PathLike) -> str:
        """The SHA-256 of a file, or one over the names and contents of all files below a folder."""
        before = dict(self._known)
        digest = self._of_folder(Path(path)) if Path(path).is_dir() else self._of_file(Path(path))
        if self._known != before:
            write_text(json.dumps(self._known), self._cache)
        return digest

    def _of_file(self, file: Path) -> str:
        facts = file.stat()
        # Unlike the time of modification, `cp -p` and `mv` cannot set the time of change.
        version = [facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns, facts.st_ino]
        known_version, digest = self._known.get(str(file), (None, ""))
        if version != known_version:
            digest = checksum(file)
            if time.time() - facts.st_ctime > _SETTLING_SECONDS:
                self._known[str(file)] = [version, digest]
        return str(digest)

    def _of_folder(self, folder: Path) -> str:
        facts = {file: file.stat() for file in _files_below(folder)}
        too_large = sum(fact.st_size for fact in facts.values()) > _LARGEST_FOLDER_READ
        contents = [
            (
                file.relative_to(folder).as_posix(),
                (fact.st_size, fact.st_mtime_ns) if too_large else self._of_file(file),
            )
            for file, fact in sorted(facts.items())
        ]
        return hashlib.sha256(ascii(contents).encode()).hexdigest()


def _files_below(folder: Path, parents: frozenset[Path] = frozenset()) -> list[Path]:
    """Hidden files are left out. Links are followed, unless they lead back up."""
    if (real := folder.resolve()) in parents:
        return []
    visible = [path for path in folder.iterdir() if not path.name.startswith(".")]
    nested = (_files_below(path, parents | {real}) for path in visible if path.is_dir())
    return [*filter(Path.is_file, visible), *(file for files in nested for file in files)]
