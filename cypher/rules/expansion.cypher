// A user's rating of an item's album, and mean ratings of similar albums, genres and artists.
// Similar albums are the item's artist and that artist's other albums. Similar genres are those of
// the item and of its artist. Similar artists are the other artists in those genres.
// A part with nothing rated counts as 0 in the score, and is NaN in its own list.
// artist_samples may give, for a user who rated very many artists, the ids of those to compare.
// :param {requests: [{user: '2', items: ['7', '8']}], label: 'Track', album_weight: 0.7, similar_albums_weight: 0.25, similar_genres_weight: 0.05, similar_artists_weight: 0.05, artist_samples: {}}
UNWIND $requests AS request
MATCH (me:User {id: request.user})
CALL (me) {
  MATCH (me)-[rated:RATED]->(node) WHERE NOT node:Track
  RETURN collect(CASE WHEN node:Album THEN rated END) AS ofAlbums,
         collect(CASE WHEN node:Artist THEN rated END) AS ofArtists,
         collect(CASE WHEN node:Genre THEN rated END) AS ofGenres
}
CALL (me, request, ofAlbums, ofArtists, ofGenres) {
  // The user's ratings and the candidates each step up the taxonomy...
  CALL (me, request, ofAlbums, ofArtists, ofGenres) {
    UNWIND ofAlbums + ofArtists + ofGenres AS rated
    RETURN endNode(rated) AS meeting, rated, null AS candidate
    UNION ALL
    UNWIND ofAlbums AS rated
    WITH rated, endNode(rated) AS album
    MATCH (album)-[:BY]->(meeting)
    RETURN meeting, rated, null AS candidate
    UNION ALL
    WITH $artist_samples[me.id] AS sample
    UNWIND ofArtists AS rated
    WITH rated, endNode(rated) AS artist WHERE sample IS NULL OR artist.id IN sample
    MATCH (artist)-[:IN_GENRE]->(meeting)
    RETURN meeting, rated, null AS candidate
    UNION ALL
    UNWIND request.items AS itemId
    MATCH (item:$($label) {id: itemId})
    WITH item, [(item)-[:BY]->(artist) | artist] AS own
    WITH item, CASE own WHEN [] THEN [(item)-[:ON_ALBUM]->()-[:BY]->(a) | a] ELSE own END AS artists
    WITH item, artists, artists + [(item)-[:ON_ALBUM|IN_GENRE]->(parent) | parent] AS parents
    WITH {item: item, parents: parents} AS candidate, parents + COLLECT {
      UNWIND artists AS artist
      MATCH (artist)-[:IN_GENRE]->(genre) WHERE NOT genre IN parents
      RETURN genre
    } AS meetings
    UNWIND meetings + [null] AS meeting
    RETURN meeting, null AS rated, candidate
  }
  // ...and are joined where they meet, which is far cheaper than a search from each candidate.
  // Every candidate also meets null, so that one with nothing rated nearby still gets its 0.
  WITH meeting, collect(rated) AS met, collect(candidate) AS candidates
  UNWIND candidates AS candidate
  WITH candidate.item AS item, candidate.parents AS parents, met, meeting
  UNWIND CASE WHEN meeting IS NULL THEN [null] ELSE met END AS rated
  WITH item, rated, head(collect(parents)) AS parents
  WITH item, parents, rated.rating AS rating, endNode(rated) AS node
  WITH item, rating,
       CASE WHEN node IN parents THEN 'own ' WHEN node <> item THEN 'other ' END + labels(node)[0] AS role
  WITH item,
       avg(CASE role WHEN 'own Album' THEN rating END) AS album,
       avg(CASE role WHEN 'own Artist' THEN rating END) AS artist,
       avg(CASE role WHEN 'own Genre' THEN rating END) AS genres,
       avg(CASE role WHEN 'own Artist', 'other Album' THEN rating END) AS similarAlbums,
       avg(CASE role WHEN 'own Genre', 'other Genre' THEN rating END) AS similarGenres,
       avg(CASE role WHEN 'other Artist' THEN rating END) AS similarArtists
  RETURN collect(item.id) AS items,
         collect($album_weight * coalesce(album, 0)
           + $similar_albums_weight * coalesce(similarAlbums, 0)
           + $similar_genres_weight * coalesce(similarGenres, 0)
           + $similar_artists_weight * coalesce(similarArtists, 0)) AS score,
         collect(coalesce(album, NaN)) AS album,
         collect(coalesce(artist, NaN)) AS artist,
         collect(coalesce(genres, NaN)) AS genres,
         collect(coalesce(similarAlbums, NaN)) AS similar_albums,
         collect(coalesce(similarGenres, NaN)) AS similar_genres,
         collect(coalesce(similarArtists, NaN)) AS similar_artists
}
RETURN me.id AS user, items, score, album, artist, genres, similar_albums, similar_genres, similar_artists
