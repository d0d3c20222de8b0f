// Find genres by name, whatever its case, accents and punctuation.
CREATE INDEX tunegraph_index_genre_key IF NOT EXISTS
FOR (genre:Genre) ON (genre.key)
