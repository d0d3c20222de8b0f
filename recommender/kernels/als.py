"""Implicit-feedback factorisation by alternating least squares."""

import numpy as np
from numba import njit

from tunegraph.graph.arrays import Floats
from tunegraph.recommender.kernels.exact import whitener_of
from tunegraph.recommender.matrices.sparse import Matrix


def fit_implicit(
    user_items: Matrix, *, factors: int, regularisation: float, iterations: int, seed: int = 0
) -> tuple[Floats, Floats]:
    """User and item factors. The values of `user_items` are confidences."""
    item_users = user_items.T.tocsr()
    users = np.zeros((user_items.shape[0], factors), np.float32)
    items = np.random.default_rng(seed).random((user_items.shape[1], factors), np.float32) / 100
    for _ in range(iterations):
        users = _sweep(user_items, users, items, regularisation)
        items = _sweep(item_users, items, users, regularisation)
    return users, items


def _sweep(matrix: Matrix, moving: Floats, fixed: Floats, regularisation: float) -> Floats:
    whitener = whitener_of(fixed, regularisation)
    white = moving @ np.linalg.inv(whitener).T
    _improve(matrix.indptr, matrix.indices, matrix.data, white, fixed @ whitener)
    return white @ whitener.T


@njit(cache=True, nogil=True, fastmath=True)
def _improve(indptr, indices, data, moving, fixed):
    rank = fixed.shape[1]
    residual = np.empty(rank, np.float32)
    for row in range(len(moving)):
        for k in range(rank):
            residual[k] = -moving[row, k]
        for place in range(indptr[row], indptr[row + 1]):
            column, dot = indices[place], np.float32(0)
            for k in range(rank):
                dot += fixed[column, k] * moving[row, k]
            weight = data[place] - data[place] * dot + dot
            for k in range(rank):
                residual[k] += weight * fixed[column, k]
        square = np.float32(0)
        for k in range(rank):
            square += residual[k] * residual[k]
        curvature = square
        for place in range(indptr[row], indptr[row + 1]):
            column, dot = indices[place], np.float32(0)
            for k in range(rank):
                dot += fixed[column, k] * residual[k]
            curvature += (data[place] - np.float32(1)) * dot * dot
        if curvature > 0:
            for k in range(rank):
                moving[row, k] += square / curvature * residual[k]
