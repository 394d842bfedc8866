"""One version of a language model, from the model hub or from a folder."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from nonet.errors import InputError
from nonet.graph.evidence import Evidence
from nonet.io.atomic import PathLike
from nonet.proteins.language_model.cache import cached_vectors

if TYPE_CHECKING:
    from nonet.proteins.language_model.encoder import Encoder

# Attention costs the square of the length, so a longer sequence is cut into equal windows, which
# still hold most domains.
WINDOW = 400
# Names the cache's folder. Change it whenever the same weights would give other vectors.
_RECIPE = f"mean-max-spread-{WINDOW}"
# Other formats of weights are pickles, which can run code.
_FILES = ["*.json", "*.txt", "*.safetensors"]


def _check_installed() -> None:
    if not find_spec("transformers"):
        raise InputError(
            "A language model needs this, in nonet's folder: pip install '.[language-model]'"
        )


@dataclass
class LanguageModel:
    """`name` is a hub name or an absolute path. `version` is a commit, or the files' digest."""

    name: str
    version: str
    threads: int = 1

    @classmethod
    def find(cls, name: PathLike) -> "LanguageModel":
        """Take the model in the folder `name`, or else download its current version."""
        if (folder := Path(name).expanduser().absolute()).is_dir():
            return cls(str(folder), _digest(_with_weights(folder, name)))
        return cls(str(name), _download(str(name), None).name)

    def evidence(self, vectors: np.ndarray) -> Evidence:
        return Evidence("vectors", "sequence", vectors, np.array([self.name, self.version]))

    def embed(self, sequences: Iterable[str], cache: PathLike | None = None) -> np.ndarray:
        """Return a float16 row for each sequence, which is zero for an empty one.

        Vectors found under the folder `cache` are not computed again, and new ones are kept there.
        """
        texts = np.array([text.upper() for text in sequences], object)
        distinct, which = np.unique(texts[texts != ""], return_inverse=True)
        if not len(distinct):
            return np.zeros((len(texts), 0), np.float16)
        if cache is None:
            found = self.encoder.vectors(list(distinct))
        else:
            folder = Path(cache, "language_model", f"{self.version}-{_RECIPE}")
            found = cached_vectors(list(distinct), folder, lambda new: self.encoder.vectors(new))
        vectors = np.zeros((len(texts), found.shape[1]), np.float16)
        vectors[texts != ""] = found[which]
        return vectors

    @cached_property
    def encoder(self) -> "Encoder":
        _check_installed()
        folder = Path(self.name)
        if not folder.is_absolute():
            folder = _download(self.name, self.version)
        elif not folder.is_dir() or _digest(folder) != self.version:
            raise InputError(
                f"{folder}: the study's language model was here, but is now missing or changed. "
                "Put it back, or run the study again."
            )
        from nonet.proteins.language_model.encoder import Encoder  # Takes seconds.

        return Encoder(folder, WINDOW, self.threads)


def _download(name: str, commit: str | None) -> Path:
    _check_installed()
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    try:
        with disable_progress_bars():
            folder = snapshot_download(name, revision=commit, allow_patterns=_FILES)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"The language model `{name}` is no folder here, and the model hub did not give it: "
            f"{cause}"
        ) from error
    return _with_weights(Path(folder), name)


def _with_weights(folder: Path, name: PathLike) -> Path:
    if not ((folder / "config.json").is_file() and any(folder.glob("*.safetensors"))):
        raise InputError(f"{name}: a language model needs config.json and a .safetensors file.")
    return folder


def _digest(folder: Path) -> str:
    whole = hashlib.sha256()
    for path in sorted(path for pattern in _FILES for path in folder.glob(pattern)):
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:40]
