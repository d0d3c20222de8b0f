// Find tracks by name, whatever its case, accents and punctuation.
CREATE INDEX tunegraph_index_track_key IF NOT EXISTS
FOR (track:Track) ON (track.key)
