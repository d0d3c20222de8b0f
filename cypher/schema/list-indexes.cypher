// The names of the indexes, those behind constraints included.
SHOW INDEXES YIELD name
