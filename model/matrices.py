"""Symmetric positive definite matrices (..., n, n), alone or in a stack.

NumPy's general routines are best for small ones. From about a hundred boats it pays to use the
symmetry, and to leave the work to matrix products.
"""

import numpy as np

from model.orders import Floats

SMALL = 100
MAX_ITERATIONS = 60


def times(matrix: Floats, vector: Floats) -> Floats:
    return matrix.dot(vector) if vector.ndim == 1 else (matrix @ vector[..., None])[..., 0]


def diagonal(matrices: Floats) -> Floats:
    """A view that can be written to, of contiguous matrices (..., n, n)."""
    size = matrices.shape[-1]
    return matrices.reshape(*matrices.shape[:-2], size * size)[..., :: size + 1]


def invert(matrix: Floats) -> tuple[Floats, Floats]:
    """The inverse and the log determinant. A large matrix is halved, by its Schur complement."""
    size = matrix.shape[-1]
    if size <= SMALL:
        inverse = np.linalg.inv(matrix)
        return (inverse + inverse.mT) / 2, np.linalg.slogdet(matrix).logabsdet

    top = slice(size // 2)
    rest = slice(size // 2, size)
    top_inverse, top_log = invert(matrix[..., top, top])
    link = top_inverse @ matrix[..., top, rest]
    rest_inverse, rest_log = invert(matrix[..., rest, rest] - matrix[..., rest, top] @ link)
    corner = link @ rest_inverse
    inverse = np.empty_like(matrix)
    inverse[..., top, top] = top_inverse + corner @ link.mT
    inverse[..., top, rest] = -corner
    inverse[..., rest, top] = -corner.mT
    inverse[..., rest, rest] = rest_inverse
    return inverse, top_log + rest_log


def solve(matrix: Floats, vector: Floats) -> Floats:
    """`inverse(matrix) @ vector`."""
    if matrix.shape[-1] > SMALL and (found := _conjugate_gradients(matrix, vector)) is not None:
        return found
    return np.asarray(np.linalg.solve(matrix, vector[..., None])[..., 0], dtype=np.float64)


def _conjugate_gradients(matrix: Floats, vector: Floats) -> Floats | None:
    """Hestenes and Stiefel (1952), scaled by the diagonal. None if it is slow to converge."""
    scale = 1 / matrix.diagonal(axis1=-2, axis2=-1)
    found = np.zeros_like(vector)
    residual = vector
    direction = scale * residual
    error = np.vdot(residual, direction)
    enough = error * 1e-12
    for _ in range(MAX_ITERATIONS):
        if error <= enough:
            return found
        change = times(matrix, direction)
        length = error / np.vdot(direction, change)
        found = found + length * direction
        residual = residual - length * change
        previous_error = error
        error = np.vdot(residual, scale * residual)
        direction = scale * residual + error / previous_error * direction
    return None
