"""The compiled products against numpy's and scipy's."""

import numpy as np
import pytest
from numba import njit
from scipy import sparse
from scipy.special import softmax

from nonet.simd import lanes
from nonet.simd.dense import multiply, multiply_each
from nonet.simd.products import Factor, add_product, times

CLOSE = {"rtol": 1e-4, "atol": 1e-4}


def dense(*shape):
    return np.random.default_rng(shape).standard_normal(shape, np.float32)


def scattered(rows, columns, density):
    matrix = dense(rows, columns) * (np.random.default_rng(0).random((rows, columns)) < density)
    matrix[::7] = 0
    return sparse.csr_array(matrix)


@pytest.mark.parametrize("rows", [0, 1, 6, 7, 31])
@pytest.mark.parametrize("inner", [0, 1, 15])
@pytest.mark.parametrize("width", [16, 32, 48])
def test_slices_are_multiplied_and_nothing_beside_them_is_written(rows, inner, width):
    left, right = dense(inner, rows).T, dense(inner, width + 5)[:, 5:]
    frame = np.ones((rows + 2, width + 2), np.float32)
    for add, expected in (False, left @ right), (True, 2 * left @ right):
        multiply(left, right, frame[1:-1, 1:-1], add)
        np.testing.assert_allclose(frame, np.pad(expected, 1, constant_values=1), **CLOSE)


def test_a_large_product_sums_its_blocks():
    left, rights, outs = dense(200, 500), dense(2, 500, 32), np.full((2, 200, 32), np.nan, "f4")
    multiply_each(left, rights, outs)
    np.testing.assert_allclose(outs, left @ rights, **CLOSE)


@pytest.mark.parametrize("width", [1, 5, 16, 30, 33, 600])
@pytest.mark.parametrize(("shape", "density"), [((9, 9), 0.5), ((300, 80), 0.5), ((40, 900), 0.1)])
def test_sparse_products_equal_scipys(shape, density, width):
    left, right = scattered(*shape, density), dense(width, shape[1]).T
    np.testing.assert_allclose(times(left, right), left @ right, **CLOSE)
    right, out = scattered(shape[1], width, 0.3), np.ones((shape[0], width), np.float32)
    add_product(left, right, out)
    np.testing.assert_allclose(out, 1 + (left @ right).toarray(), **CLOSE)


def test_bytes_count_as_the_numbers_that_they_are():
    left, right = scattered(40, 900, 0.1), (40 * dense(900, 50)).clip(-127, 127).astype(np.int8)
    np.testing.assert_allclose(times(left, right), left @ right, rtol=1e-4, atol=1e-3)


def test_double_precision_stays_so():
    left, right = scattered(300, 80, 0.5), dense(80, 16).astype(float) / 3
    np.testing.assert_array_equal(times(left, right), left @ right)


def test_a_softmax_in_lanes_is_exact_to_single_precision_and_keeps_a_nan():
    @njit
    def in_place(rows):
        for row in range(len(rows)):
            logits = lanes.load(rows, row, 0)
            odds = lanes.exp(logits - lanes.largest(logits))
            lanes.store(rows, row, 0, odds * (1 / lanes.total(odds)))

    rows = dense(60, 16) * np.logspace(-2, 3, 60, dtype=np.float32)[:, None]
    rows[0, 3] = np.nan
    expected = softmax(rows.astype(float), 1)
    in_place(rows)
    np.testing.assert_allclose(rows, expected, rtol=2e-5, atol=1e-30)


@pytest.mark.parametrize("rows", [5, 512, 530])
def test_a_factor_multiplies_by_its_transpose(rows):
    matrix, left, out = dense(rows, 9), dense(7, 9), np.empty((7, rows), np.float32)
    Factor(matrix).multiply(left, out)
    np.testing.assert_allclose(out, left @ matrix.T, **CLOSE)
