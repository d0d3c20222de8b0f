"""The graph as sparse matrices, which is how the Python methods see it."""
