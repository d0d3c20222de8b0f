// The given links from items up to their albums, artists and genres.
MATCH (item)-[link:ON_ALBUM|BY|IN_GENRE]->(parent)
WHERE link.derived IS NULL
RETURN collect(id(item)) AS item, collect(id(parent)) AS parent
