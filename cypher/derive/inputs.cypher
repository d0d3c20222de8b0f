// Which kinds of fact the graph has, and so which derivations can have any result.
MATCH ()-[edge:LISTENED]->() RETURN 'listens' AS fact, count(edge) AS number
UNION ALL MATCH ()-[edge:ON_ALBUM]->() RETURN 'links' AS fact, count(edge) AS number
UNION ALL MATCH ()-[edge:BY]->() RETURN 'links' AS fact, count(edge) AS number
UNION ALL MATCH (tag:Tag) RETURN 'tags' AS fact, count(tag) AS number
UNION ALL MATCH (marker:Tunegraph {ratings_roll_up: true}) RETURN 'ratingsRollUp' AS fact, count(marker) AS number
UNION ALL MATCH (genre:Genre)
RETURN CASE WHEN genre.derived THEN 'standInGenres' ELSE 'givenGenres' END AS fact, count(genre) AS number
