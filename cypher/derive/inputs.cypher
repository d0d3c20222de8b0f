// Which kinds of fact the graph has, and so which derivations can have any result.
CALL () { MATCH ()-[edge:LISTENED]->() RETURN count(edge) AS listens }
CALL () { MATCH ()-[edge:ON_ALBUM]->() RETURN count(edge) AS onAlbum }
CALL () { MATCH ()-[edge:BY]->() RETURN count(edge) AS byArtist }
CALL () { MATCH (tag:Tag) RETURN count(tag) AS tags }
CALL () { MATCH (genre:Genre) RETURN count(genre) AS genres, count(genre.derived) AS standIns }
MATCH (marker:Tunegraph)
RETURN listens > 0 AS listens,
       onAlbum + byArtist > 0 AS links,
       tags > 0 AS tags,
       genres > standIns AS givenGenres,
       standIns > 0 AS standInGenres,
       coalesce(marker.ratings_roll_up, false) AS ratingsRollUp
