"""Results and messages as a terminal or a file shows them."""
