// Two first loads at once still make one marker.
CREATE CONSTRAINT tunegraph_unique_marker IF NOT EXISTS
FOR (marker:Tunegraph) REQUIRE marker.name IS UNIQUE
