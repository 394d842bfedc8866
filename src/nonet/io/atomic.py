"""Files that appear whole or not at all."""

import os
import shutil
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PathLike = str | os.PathLike[str]


def is_stdout(path: PathLike) -> bool:
    return str(path) in ("-", "/dev/stdout", "/dev/fd/1")


def is_stream(path: PathLike) -> bool:
    """Whether `path` is a device or a pipe, or leads to a file that the shell opened."""
    target = Path(path)
    is_open = str(target.parent) in ("/dev", "/dev/fd", "/proc/self/fd")
    return is_stdout(path) or is_open or target.is_char_device() or target.is_fifo()


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, and move it to `path` if the block succeeds.

    Standard output (`-`) and other streams are appended to, so that `>>` loses nothing.
    """
    target = Path(path)
    if is_stream(path):
        with tempfile.TemporaryDirectory() as folder:
            yield (partial := Path(folder, target.name))
            with partial.open("rb") as content:
                if is_stdout(path):
                    sys.stdout.flush()
                    shutil.copyfileobj(content, sys.stdout.buffer)
                    sys.stdout.buffer.flush()
                else:
                    with target.open("ab") as stream:
                        shutil.copyfileobj(content, stream)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".partial-{uuid.uuid4().hex[:12]}-{target.name[-100:]}")
    try:
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_text(text: str, path: PathLike) -> None:
    with atomic_path(path) as partial:
        partial.write_text(text, encoding="utf-8")
