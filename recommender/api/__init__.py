"""The methods of `Tunegraph`, one module for each group of commands."""
