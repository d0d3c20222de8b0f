// No two tags have the same id.
CREATE CONSTRAINT tunegraph_unique_tag IF NOT EXISTS
FOR (tag:Tag) REQUIRE tag.id IS UNIQUE
