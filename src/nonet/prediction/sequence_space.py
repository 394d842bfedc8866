"""Coordinates for the nodes' sequences, in which a new sequence can be placed too."""

import numpy as np
from Bio.SeqUtils.ProtParamData import kd as kyte_doolittle

from nonet.features.descriptors import composition
from nonet.features.similarity import unit_rows
from nonet.graph.evidence import Evidence
from nonet.io.arrays import Arrays
from nonet.proteins.language_model import LanguageModel

_HYDROPATHY = np.array([kyte_doolittle.get(chr(code), 0) for code in range(256)], np.float32)
# A helix across a membrane is this long and this hydrophobic. A signal peptide is at the start.
_HELIX, _MEMBRANE, _START = 19, 1.6, 35
_COMPONENTS = 256


class SequenceSpace:
    """Composition and hydropathy, beside a language model's vector if there is a `projection`."""

    def __init__(self, sequences: list[str], projection: Arrays) -> None:
        self.projection, blocks = projection, _blocks(sequences)
        values = np.hstack(blocks, dtype=np.float32)
        present = values[np.array(sequences, object) != ""]
        # A few telling columns count for more than the hundreds of pairs of letters.
        weights = np.repeat([8, 6, 1], [block.shape[1] for block in blocks])
        self.mean, self.scale = present.mean(0), weights / np.maximum(present.std(0), 1e-3)
        self.nodes = self._joined(values, projection.get("vectors"))

    def place(self, sequences: list[str]) -> np.ndarray:
        vectors = None
        if "vectors" in self.projection:
            name, version = self.projection["language_model"].tolist()
            raw = LanguageModel(name, version).embed(sequences)
            vectors = _projected(raw, self.projection)
        return self._joined(np.hstack(_blocks(sequences), dtype=np.float32), vectors)

    def _joined(self, values: np.ndarray, vectors: np.ndarray | None) -> np.ndarray:
        letters = unit_rows((values - self.mean) * self.scale.astype(np.float32))
        return letters if vectors is None else np.hstack([letters, 2 * vectors], dtype=np.float32)


def projection(language_model: Evidence) -> Arrays:
    """Return the leading axes of the nodes' vectors, partly whitened, and the nodes along them."""
    present = language_model.values[language_model.values.any(1)].astype(np.float32)
    mean, spread = present.mean(0), np.maximum(present.std(0), 1e-6)
    present = (present - mean) / spread
    strengths, axes = np.linalg.eigh(present.T @ present / len(present))
    axes = (axes / np.maximum(strengths, 1e-6) ** 0.25)[:, -_COMPONENTS:] / spread[:, None]
    found = {"language_model": language_model.columns, "mean": mean, "axes": axes}
    return found | {"vectors": _projected(language_model.values, found)}


def _projected(vectors: np.ndarray, projection: Arrays) -> np.ndarray:
    centred = (vectors - projection["mean"]) * vectors.any(1, keepdims=True)
    return unit_rows(centred @ projection["axes"]).astype(np.float16)


def _blocks(sequences: list[str]) -> list[np.ndarray]:
    return [np.array(list(map(_hydropathy, sequences))), *composition(sequences)]


def _hydropathy(sequence: str) -> list[float]:
    letters = _HYDROPATHY[np.frombuffer((sequence or "X").encode("ascii", "replace"), np.uint8)]
    means = np.convolve(letters, np.full(_HELIX, 1 / _HELIX, np.float32), "same")
    start, rest = means[:_START], means[_START:]
    shares = (np.count_nonzero(side) / len(means) for side in (means < -1.5, means > 0))
    in_membrane = np.log1p(np.count_nonzero(rest > _MEMBRANE))
    return [start.max(), rest.max(initial=-2), in_membrane, *(share**0.5 for share in shares)]
