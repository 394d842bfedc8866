"""Networks of networks: protein function prediction and multilayer network alignment.

Each name is imported when it is first used, so `import nonet` takes no time.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Dataset": "nonet.dataset.dataset",
    "evaluate": "nonet.benchmarking",
    "compare": "nonet.benchmarking",
    "Model": "nonet.prediction.folder",
    "structure_network": "nonet.proteins.psn",
    "count_orbits": "nonet.graphlets",
    "generate": "nonet.synthetic.generator",
    "Recipe": "nonet.synthetic.recipe",
    "Size": "nonet.synthetic.recipe",
    "align": "nonet.multilayer",
    "similarity": "nonet.multilayer",
    "InputError": "nonet.errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nonet' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted(__all__)
