// How many artists users first heard in each year, and the one that most of them found.
// It needs data with times.
MATCH (:User)-[heard:LISTENED|RATED]->(artist:Artist)
WHERE heard.time IS NOT NULL
WITH startNode(heard) AS user, artist, min(heard.time) AS first
WITH datetime({epochSeconds: toInteger(first)}).year AS year, artist, count(*) AS finders
ORDER BY finders DESC, artist.id
RETURN year, sum(finders) AS discoveries, collect(artist.name)[0] AS most_found
ORDER BY year
