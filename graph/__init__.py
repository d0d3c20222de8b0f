"""The one door to Neo4j: the server, file readers, writes and extraction."""
