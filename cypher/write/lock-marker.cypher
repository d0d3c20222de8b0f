// Count a write. This locks the marker, so other writers wait until the transaction ends.
MATCH (marker:Tunegraph)
SET marker.revision = CASE WHEN marker.revision IS :: INTEGER THEN marker.revision + 1 END
RETURN properties(marker) AS marker
