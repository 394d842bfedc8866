"""What a model's folder holds for residue weights: contacts, compressed protein by protein."""

import zlib
from itertools import pairwise

import numpy as np
from scipy import sparse

from nonet.dataset.dataset import Dataset
from nonet.io.arrays import Arrays


def residue_part(data: Dataset) -> Arrays:
    """Node i's contacts are `packed[offsets[i]:offsets[i + 1]]`, which is empty if it has none.

    `language_model` has the name and version of the dataset's, or nothing.
    """
    if "residues" in data.parts:
        return data.parts["residues"]
    blobs = [b""] * len(data.nodes)
    if "non" in data.parts and "amino_acid" in (level := data.non.inner).attributes:
        letters, matrix = level.attributes["amino_acid"], level.adjacency
        for node, (start, end) in enumerate(pairwise(data.non.inner_offsets.tolist())):
            if end > start:
                bounds = matrix.indptr[start : end + 1]
                first = np.repeat(np.arange(end - start), np.diff(bounds))
                second = matrix.indices[bounds[0] : bounds[-1]] - start
                blobs[node] = _pack(
                    letters[start:end], first[second > first], second[second > first]
                )
    vectors = data.parts.get("evidence/language_model")
    return {
        "packed": np.frombuffer(b"".join(blobs), np.uint8),
        "offsets": np.cumsum([0, *map(len, blobs)]),
        "language_model": vectors.columns if vectors else np.array([], str),
    }


def unpack_contacts(stored: Arrays, node: int) -> tuple[str, sparse.csr_array]:
    """Return the letters of a node's chain, and the symmetric matrix of its contacts."""
    blob = stored["packed"][stored["offsets"][node] : stored["offsets"][node + 1]]
    planes = np.frombuffer(zlib.decompress(blob.tobytes()), np.uint8).reshape(4, -1)
    numbers = planes.T.copy().view("<u4")[:, 0].astype(np.int64)
    length = numbers[0]
    letters, counts, steps = np.split(numbers[1:], [length, 2 * length])
    first, reached = np.repeat(np.arange(length), counts), np.append(0, steps.cumsum())
    second = first + reached[1:] - reached[(counts.cumsum() - counts)[first]]
    upper = sparse.csr_array((np.ones(len(first), bool), (first, second)), (length, length))
    return letters.astype(np.uint8).tobytes().decode(), upper + upper.T


def _pack(letters: np.ndarray, first: np.ndarray, second: np.ndarray) -> bytes:
    """A residue's later partners are stored as steps from one to the next, most of which are 1."""
    steps = second - np.where(np.diff(first, prepend=-1) > 0, first, np.roll(second, 1))
    counts = np.bincount(first, minlength=len(letters))
    numbers = np.concatenate([[len(letters)], letters, counts, steps]).astype("<u4")
    return zlib.compress(numbers.view(np.uint8).reshape(-1, 4).T.tobytes(), 1)
