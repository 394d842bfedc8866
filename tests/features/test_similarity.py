import numpy as np
import pytest
from scipy import sparse

from nonet.features.similarity import nearest


@pytest.mark.parametrize("count", [3, 40, 1000])
@pytest.mark.parametrize(
    ("form", "share"), [(np.array, 0.3), *((sparse.csr_array, s) for s in (0.3, 0.01))]
)
def test_nearest_rows_are_those_of_a_full_sort(form, share, count):
    """Small whole numbers make the products exact, and many of them tie."""
    random = np.random.default_rng(0)
    rows = (random.integers(-3, 9, (400, 60)) * (random.random((400, 60)) < share)).astype("f4")
    rows[::50] = 0
    products = np.maximum(rows @ rows.T, 0)
    np.fill_diagonal(products, 0)
    cut = -np.sort(-products)[:, min(count, 399), None]
    found = nearest(form(rows), count, threads=2).toarray()
    np.testing.assert_array_equal(found, products * (products > cut))
