"""Every change to the graph."""
