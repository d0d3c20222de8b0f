// What the database holds: the format version, the data set and its source.
MATCH (marker:Tunegraph)
RETURN properties(marker) AS marker
