// Find tags by name, whatever its case, accents and punctuation.
CREATE INDEX tunegraph_index_tag_key IF NOT EXISTS
FOR (tag:Tag) ON (tag.key)
