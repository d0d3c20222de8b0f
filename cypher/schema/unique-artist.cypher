// No two artists have the same id.
CREATE CONSTRAINT tunegraph_unique_artist IF NOT EXISTS
FOR (artist:Artist) REQUIRE artist.id IS UNIQUE
