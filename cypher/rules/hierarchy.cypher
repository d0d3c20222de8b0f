// A user's ratings of an item's album, artist and genres, added up or averaged.
// What is unrated counts as 0 in the score, and is NaN in the other lists.
// :param {requests: [{user: '2', items: ['7', '8']}], label: 'Track', album_weight: 0.8, artist_weight: 0.45, genre_weight: 0.06, average: false}
UNWIND $requests AS request
MATCH (me:User {id: request.user})
CALL (me, request) {
  // Reading the user's ratings once and grouping by node is far cheaper than a search for each.
  CALL (me, request) {
    MATCH (me)-[rated:RATED]->(parent)
    RETURN parent, rated, null AS item
    UNION ALL
    UNWIND request.items AS itemId
    MATCH (item:$($label) {id: itemId})
    WITH item, [(item)-[:BY]->(artist) | artist] AS artists
    UNWIND [(item)-[:ON_ALBUM|IN_GENRE]->(above) | above] + CASE
      WHEN artists <> [] THEN artists
      ELSE COLLECT { MATCH (item)-[:ON_ALBUM]->()-[:BY]->(artist) RETURN DISTINCT artist }
    END + [null] AS parent
    RETURN parent, null AS rated, item
  }
  WITH parent, collect(rated) AS rated, collect(item) AS items
  WHERE items <> []
  WITH items, rated[0].rating AS rating, labels(parent)[0] AS level
  UNWIND items AS item
  WITH item,
       avg(CASE level WHEN 'Album' THEN rating END) AS album,
       avg(CASE level WHEN 'Artist' THEN rating END) AS artist,
       avg(CASE level WHEN 'Genre' THEN rating END) AS genres,
       sum(CASE level WHEN 'Genre' THEN rating END) AS genreSum,
       count(CASE level WHEN 'Genre' THEN 1 END) AS genreCount
  WITH item, album, artist, genres,
       $album_weight * coalesce(album, 0) + $artist_weight * coalesce(artist, 0)
         + $genre_weight * genreSum AS total,
       $album_weight + $artist_weight + $genre_weight * genreCount AS weight
  RETURN collect(item.id) AS items,
         collect(CASE WHEN $average AND weight > 0 THEN total / weight ELSE total END) AS score,
         collect(coalesce(album, NaN)) AS album,
         collect(coalesce(artist, NaN)) AS artist,
         collect(coalesce(genres, NaN)) AS genres
}
RETURN me.id AS user, items, score, album, artist, genres
