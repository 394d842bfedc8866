"""Apart from the catalog, so that a new entry there reruns no job."""

from collections.abc import Iterable, Mapping
from typing import Any


def arguments(needs: Iterable[str], values: Mapping[str, Any]) -> dict[str, Any]:
    """Return what a feature or an approach is called with, given its `values` by name."""
    sources = [name for name in values if name.startswith("evidence/")]
    return {
        need: {name.removeprefix("evidence/"): values[name] for name in sources}
        if need == "evidence"
        else values[need]
        for need in needs
    }
