"""A fingerprint of the library code behind a job, so that Snakemake reruns it after an edit."""

import ast
import hashlib
from functools import cache
from pathlib import Path

_SOURCE_ROOT = Path(__file__).parents[2]
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)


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


@cache
def _parsed(path: Path) -> tuple[str, frozenset[str]]:
    tree = ast.parse(path.read_bytes())
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.update([node.module, *(f"{node.module}.{alias.name}" for alias in node.names)])
        elif isinstance(node, _DOCUMENTED) and ast.get_docstring(node) is not None:
            del node.body[0]
    return hashlib.sha256(ast.unparse(tree).encode()).hexdigest(), frozenset(names)
