"""The code paths that the browser takes give what NumPy's own operations give."""

import numpy as np
import pytest

from dmlexplainer.learners import linalg
from dmlexplainer.scene import stream

BATCH = stream(0).standard_normal((3, 6, 50))


@pytest.fixture(autouse=True)
def browser_platform(monkeypatch):
    monkeypatch.setattr(linalg, "IN_BROWSER", True)


def test_compute_symmetric_product_matches_matmul():
    assert linalg.compute_symmetric_product(BATCH, BATCH) == pytest.approx(BATCH @ BATCH.swapaxes(1, 2))


def test_column_products_match_matmul():
    columns, values = BATCH[:2]
    assert linalg.dot_columns(values, columns) == pytest.approx(values @ columns.T)
    assert linalg.combine_columns(values[:, :6], columns) == pytest.approx(values[:, :6] @ columns)


def test_take_rows_matches_indexing():
    rows = np.array([7, 0, 7, 49])
    assert np.array_equal(linalg.take_rows(BATCH, rows), BATCH[..., rows])
