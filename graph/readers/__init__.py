"""Readers that turn users' files into data sets and listening histories."""
