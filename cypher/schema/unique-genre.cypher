// No two genres have the same id.
CREATE CONSTRAINT tunegraph_unique_genre IF NOT EXISTS
FOR (genre:Genre) REQUIRE genre.id IS UNIQUE
