// No two tracks have the same id.
CREATE CONSTRAINT tunegraph_unique_track IF NOT EXISTS
FOR (track:Track) REQUIRE track.id IS UNIQUE
