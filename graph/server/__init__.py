"""The Neo4j server that tunegraph fetches and runs for a home."""
