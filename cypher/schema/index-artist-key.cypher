// Find artists by name, whatever its case, accents and punctuation.
CREATE INDEX tunegraph_index_artist_key IF NOT EXISTS
FOR (artist:Artist) ON (artist.key)
