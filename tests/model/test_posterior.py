import numpy as np
import pytest

from model.posterior import LARGE_FLEET, invert


@pytest.mark.parametrize("stack", [(), (2,)])
@pytest.mark.parametrize("boats", [LARGE_FLEET, LARGE_FLEET + 1])
def test_a_matrix_is_inverted_alike_at_any_size(stack, boats):
    root = np.random.default_rng(1).normal(size=(*stack, boats, boats))
    matrix = root @ root.mT + np.eye(boats)
    inverse, log_determinant = invert(matrix)
    assert np.abs(inverse @ matrix - np.eye(boats)).max() < 1e-9
    assert log_determinant == pytest.approx(np.log(np.linalg.eigvalsh(matrix)).sum(axis=-1))
