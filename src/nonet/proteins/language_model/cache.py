"""Vectors kept by sequence. Files are only ever added, so jobs and studies can share a folder."""

import hashlib
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from nonet.io.arrays import load_arrays, save_arrays

# A job that is cut off loses at most this many.
_SEQUENCES_A_FILE = 256


def cached_vectors(
    sequences: Sequence[str], folder: Path, compute: Callable[[Sequence[str]], np.ndarray]
) -> np.ndarray:
    """Return a row for each distinct sequence, and `compute` only those that `folder` lacks."""
    texts = {hashlib.sha256(text.encode()).hexdigest()[:32]: text for text in sequences}
    found: dict[str, np.ndarray] = {}
    for file in sorted(folder.glob("[!.]*.npz")):
        stored = load_arrays(file)
        wanted = np.array([key in texts for key in stored["keys"].tolist()])
        found.update(zip(stored["keys"][wanted].tolist(), stored["vectors"][wanted], strict=True))
    # Sequences of like length waste least on padding.
    missing = sorted(texts.keys() - found.keys(), key=lambda key: (len(texts[key]), key))
    for start in range(0, len(missing), _SEQUENCES_A_FILE):
        keys = missing[start : start + _SEQUENCES_A_FILE]
        vectors = compute([texts[key] for key in keys])
        save_arrays({"keys": keys, "vectors": vectors}, folder / f"{uuid.uuid4().hex}.npz")
        found.update(zip(keys, vectors, strict=True))
    return np.array([found[key] for key in texts])
