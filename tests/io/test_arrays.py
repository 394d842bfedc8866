import numpy as np
import pytest
from scipy import sparse

from nonet.errors import InputError
from nonet.io.arrays import load_arrays, save_arrays


@pytest.mark.parametrize("width", [2**16, 2**16 + 1])
@pytest.mark.parametrize("kind", [np.int32, np.int64])
def test_a_sparse_matrix_comes_back_with_its_types(tmp_path, width, kind):
    parts = np.float32([1, 2]), kind([0, width - 1]), kind([0, 2])
    save_arrays({"m": sparse.csr_array(parts, shape=(1, width))}, tmp_path / "a.npz")
    [matrix] = load_arrays(tmp_path / "a.npz").values()
    assert matrix.indices.tolist() == [0, width - 1]
    assert (matrix.dtype, matrix.indices.dtype, matrix.indptr.dtype) == (np.float32, kind, kind)


def test_compressed_numbers_are_small_and_their_damage_is_named(tmp_path):
    path, numbers = tmp_path / "a.npz", np.arange(10**5) // 100
    save_arrays({"HGNC:5": numbers}, path, compress=True)
    assert path.stat().st_size < numbers.nbytes / 10
    assert np.array_equal(load_arrays(path)["HGNC:5"], numbers)
    path.write_bytes(path.read_bytes()[:60] + b"\xff" * 40 + path.read_bytes()[100:])
    with pytest.raises(InputError, match="damaged"):
        load_arrays(path)
