// Each artist's genres, given or derived.
MATCH (artist:Artist)-[:IN_GENRE]->(genre:Genre)
RETURN collect(toString(artist.id)) AS id, collect(toString(coalesce(genre.name, genre.id))) AS genre
