"""Small operations on CSR matrices that keep a stored 0, since 0 is a real rating."""

from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from tunegraph.graph.arrays import Floats, Ints, Mask

Matrix: TypeAlias = Any
"""A `scipy.sparse.csr_array` of float32, with sorted indices."""


def from_entries(rows: Any, columns: Any, values: Any, shape: tuple[int, int]) -> Matrix:
    """A matrix in which repeated entries add up. `values` may be one number."""
    rows, columns = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    data = np.broadcast_to(np.asarray(values, np.float32), rows.shape)
    return sparse.csr_array((data, (rows, columns)), shape=shape)


def with_values(matrix: Matrix, values: Any) -> Matrix:
    """The same entries with other values. `values` may be one number."""
    data = np.full(matrix.nnz, values, np.float32) if np.ndim(values) == 0 else values
    return sparse.csr_array(
        (data.astype(np.float32, copy=False), matrix.indices, matrix.indptr), shape=matrix.shape
    )


def where(matrix: Matrix, keep: Mask) -> Matrix:
    """Only the entries for which `keep` is true."""
    kept = np.flatnonzero(keep)
    ends = np.searchsorted(kept, matrix.indptr).astype(matrix.indptr.dtype)
    return sparse.csr_array((matrix.data[kept], matrix.indices[kept], ends), shape=matrix.shape)


def some_rows(table: Any, rows: Ints | slice) -> Any:
    """`table[rows]` of an array or a matrix. scipy is slow to take a range of rows."""
    if not (sparse.issparse(table) and isinstance(rows, slice) and rows.step is None):
        return table[rows]
    start, stop, _ = rows.indices(table.shape[0])
    ends = table.indptr[start : max(start, stop) + 1]
    entries = slice(ends[0], ends[-1])
    return sparse.csr_array(
        (table.data[entries], table.indices[entries], ends - ends[0]),
        shape=(len(ends) - 1, table.shape[1]),
    )


def row_sizes(matrix: Matrix) -> Ints:
    """The number of entries in each row."""
    sizes: Ints = np.diff(matrix.indptr)
    return sizes


def column_sizes(matrix: Matrix) -> Ints:
    """The number of entries in each column."""
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def entry_rows(matrix: Matrix) -> Ints:
    """The row of each entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), row_sizes(matrix))


def look_up(matrix: Matrix, rows: Ints, columns: Ints) -> Floats:
    """The value at each place, or NaN where there is no entry."""
    found = np.full(len(rows), np.nan, np.float32)
    if matrix.nnz and len(rows):
        wanted = rows.astype(np.int64) * matrix.shape[1] + columns
        keys = entry_rows(matrix).astype(np.int64) * matrix.shape[1] + matrix.indices
        places = np.minimum(np.searchsorted(keys, wanted), matrix.nnz - 1)
        present = (keys[places] == wanted) & (columns >= 0)
        found[present] = matrix.data[places[present]]
    return found


def apart_from(matrix: Matrix, other: Matrix) -> Matrix:
    """The entries at places where the other matrix has none."""
    if not (matrix.nnz and other.nnz):
        return matrix
    return where(matrix, np.isnan(look_up(other, entry_rows(matrix), matrix.indices)))


def overlay(top: Matrix, bottom: Matrix) -> Matrix:
    """The entries of both. Where both have one, `top` wins."""
    if not (top.nnz and bottom.nnz):
        return top if top.nnz else bottom
    showing = apart_from(bottom, top)
    return from_entries(
        np.r_[entry_rows(top), entry_rows(showing)],
        np.r_[top.indices, showing.indices],
        np.r_[top.data, showing.data],
        top.shape,
    )


def unit_rows(matrix: Matrix) -> Matrix:
    """Each row divided by its length."""
    rows = entry_rows(matrix)
    lengths = np.sqrt(np.bincount(rows, np.square(matrix.data), minlength=matrix.shape[0]))
    return with_values(matrix, matrix.data / np.where(lengths > 0, lengths, 1)[rows])
