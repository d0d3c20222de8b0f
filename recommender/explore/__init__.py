"""Ad hoc queries, the taxonomy, Neo4j Browser and the report."""
