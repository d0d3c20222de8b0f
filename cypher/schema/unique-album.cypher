// No two albums have the same id.
CREATE CONSTRAINT tunegraph_unique_album IF NOT EXISTS
FOR (album:Album) REQUIRE album.id IS UNIQUE
