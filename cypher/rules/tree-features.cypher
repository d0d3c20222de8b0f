// The 18 features of the decision tree: a user's ratings in four groups around an item, and more.
// The groups are the album's other tracks, the artist's other albums, the artists in the item's
// genres, and those genres. Each gives a minimum, a maximum, a mean and a count. The last two
// features are the ratings of the album and the artist. What is unrated is null.
// The score, which is the mean of all those ratings, is not one of the features.
// artist_samples may give, for a user who rated very many artists, the ids of those to compare.
// :param {requests: [{user: '2', items: ['7', '8']}], label: 'Track', artist_samples: {}}
UNWIND $requests AS request
MATCH (me:User {id: request.user})
CALL (me, request) {
  // The user's ratings and the candidates each step up the taxonomy, and are joined where they meet.
  CALL (me, request) {
    MATCH (me)-[rated:RATED]->(meeting) WHERE NOT meeting:Track
    RETURN meeting, rated, null AS item
    UNION ALL
    MATCH (me)-[rated:RATED]->(node) WHERE node:Album
    WITH rated, node
    MATCH (node)-[:BY]->(meeting)
    RETURN meeting, rated, null AS item
    UNION ALL
    WITH $artist_samples[me.id] AS sample
    MATCH (me)-[rated:RATED]->(node) WHERE node:Artist AND (sample IS NULL OR node.id IN sample)
    WITH rated, node
    MATCH (node)-[:IN_GENRE]->(meeting)
    RETURN meeting, rated, null AS item
    UNION ALL
    MATCH (me)-[rated:RATED]->(node) WHERE node:Track
    WITH rated, node
    MATCH (node)-[:ON_ALBUM]->(meeting)
    RETURN meeting, rated, null AS item
    UNION ALL
    UNWIND request.items AS itemId
    MATCH (item:$($label) {id: itemId})
    WITH item, [(item)-[:BY]->(artist) | artist] AS own
    WITH item, CASE own WHEN [] THEN [(item)-[:ON_ALBUM]->()-[:BY]->(a) | a] ELSE own END AS artists
    UNWIND artists + [(item)-[:ON_ALBUM|IN_GENRE]->(parent) | parent] + [null] AS meeting
    RETURN meeting, null AS rated, item
  }
  // Every candidate also meets null, so that one with nothing rated nearby is still returned.
  WITH meeting, collect(rated) AS met, collect(item) AS items
  UNWIND items AS item
  UNWIND CASE WHEN meeting IS NULL THEN [null] ELSE met END AS rated
  WITH item, rated, max(endNode(rated) = meeting) AS isOwn, max(endNode(rated) <> meeting) AS isNear
  WITH item, isOwn, isNear, rated.rating AS rating, endNode(rated) AS node
  WITH item, rating, isOwn, isNear, CASE WHEN node <> item THEN labels(node)[0] END AS level
  WITH item, rating,
       CASE level WHEN 'Track' THEN rating END AS track,
       CASE WHEN level = 'Album' AND NOT isOwn THEN rating END AS otherAlbum,
       CASE WHEN level = 'Artist' AND isNear THEN rating END AS genreArtist,
       CASE level WHEN 'Genre' THEN rating END AS genre,
       CASE WHEN level = 'Album' AND isOwn THEN rating END AS album,
       CASE WHEN level = 'Artist' AND isOwn THEN rating END AS artist
  WITH item, avg(rating) AS score,
       [min(track), max(track), avg(track), count(track),
        min(otherAlbum), max(otherAlbum), avg(otherAlbum), count(otherAlbum),
        min(genreArtist), max(genreArtist), avg(genreArtist), count(genreArtist),
        min(genre), max(genre), avg(genre), count(genre),
        avg(album), avg(artist)] AS features
  RETURN collect(item.id) AS items, collect(coalesce(score, NaN)) AS score, collect(features) AS features
}
RETURN me.id AS user, items, score, features
