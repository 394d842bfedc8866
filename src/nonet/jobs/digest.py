"""A fingerprint of the library code behind a job, so that Snakemake reruns it after an edit."""

import ast
import atexit
import hashlib
import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from nonet.io.atomic import write_text

_SOURCE_ROOT = Path(__file__).parents[2]
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)
# By a hash of a file's text: the digest of its code, and the names that it imports.
_PARSED: dict[str, tuple[str, list[str]]] = {}


@cache
def module_file(name: str) -> Path | None:
    """Return the file of one of nonet's modules, or None if `name` is not one."""
    if name.partition(".")[0] != "nonet":
        return None
    stem = _SOURCE_ROOT.joinpath(*name.split("."))
    return next((p for p in (stem.with_suffix(".py"), stem / "__init__.py") if p.is_file()), None)


def reachable(*files: Path) -> set[Path]:
    """Return `files` and all of nonet's modules that they import, at any depth."""
    found, queue = set(files), list(files)
    while queue:
        new = {path for name in imports(queue.pop()) if (path := module_file(name))} - found
        found |= new
        queue.extend(new)
    return found


def digest(*files: Path) -> str:
    """Hash the code that `files` reach. Comments, docstrings and location do not count."""
    parts = sorted(_parsed(path)[0] for path in reachable(*files))
    return hashlib.sha256("".join(parts).encode()).hexdigest()[:16]


def library_digest() -> str:
    return digest(*library_files())


def library_files() -> list[Path]:
    return [
        path
        for path in (_SOURCE_ROOT / "nonet").rglob("*.py")
        if not path.is_relative_to(_SOURCE_ROOT / "nonet/bundled")
    ]


def imports(path: Path) -> frozenset[str]:
    return _parsed(path)[1]


def keep_digests_in(file: str) -> None:
    """Save the second that parsing all modules takes, at each later start of the workflow."""
    path = Path(file).absolute()
    stored = json.loads(path.read_bytes()) if path.exists() else {}
    _PARSED.update(stored)
    atexit.register(_store, path, len(stored))


def _store(path: Path, stored: int) -> None:
    if len(_PARSED) > stored:
        with suppress(OSError):
            write_text(json.dumps(_PARSED), path)


@cache
def _parsed(path: Path) -> tuple[str, frozenset[str]]:
    source = path.read_bytes()
    if (key := hashlib.sha256(source).hexdigest()[:16]) not in _PARSED:
        _PARSED[key] = _parse(source)
    code, names = _PARSED[key]
    return code, frozenset(names)


def _parse(source: bytes) -> tuple[str, list[str]]:
    tree = ast.parse(source)
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.update([node.module, *(f"{node.module}.{alias.name}" for alias in node.names)])
        elif isinstance(node, _DOCUMENTED) and ast.get_docstring(node) is not None:
            del node.body[0]
    return hashlib.sha256(ast.unparse(tree).encode()).hexdigest(), sorted(names)
