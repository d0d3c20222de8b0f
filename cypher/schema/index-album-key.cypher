// Find albums by name, whatever its case, accents and punctuation.
CREATE INDEX tunegraph_index_album_key IF NOT EXISTS
FOR (album:Album) ON (album.key)
