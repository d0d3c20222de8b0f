// Give a rating to whatever a user played or rated a track of, unless the user gave one.
// With `rollUp`, an album or artist takes the mean of the ratings of its tracks. Otherwise a listen
// is rated by its rank: the percentage of the user's listens of that kind with at most as many plays.
// :param {users: ['2'], rollUp: false}
UNWIND $users AS id
MATCH (me:User {id: id})
WITH me, $rollUp OR EXISTS { (me)-[:LISTENED]->() } AS canDerive
CALL (me, canDerive) {
  MATCH (me)-[listened:LISTENED]->(item:Track|Album|Artist)
  WITH item, coalesce(listened.plays, 1) AS plays ORDER BY plays
  WITH item:Track AS isTrack, item:Album AS isAlbum, collect(item) AS items, collect(plays) AS counts
  UNWIND range(1, size(items)) AS place
  WITH isTrack, isAlbum, counts[place - 1] AS plays,
       max(100.0 * place / size(items)) AS rank, collect(items[place - 1]) AS tied
  UNWIND tied AS item
  RETURN item, rank, null AS part, null AS present
  UNION ALL
  WITH me WHERE $rollUp
  MATCH (me)-[rated:RATED]->(track:Track) WHERE rated.derived IS NULL
  CALL (track) {
    MATCH (track)-[:ON_ALBUM|BY]->(item:Album|Artist) RETURN item
    UNION
    MATCH (track)-[:ON_ALBUM]->()-[:BY]->(item:Artist) WHERE NOT (track)-[:BY]->() RETURN item
  }
  RETURN item, null AS rank, rated.rating AS part, null AS present
  UNION ALL
  MATCH (me)-[present:RATED]->(item) WHERE canDerive OR present.derived
  RETURN item, null AS rank, null AS part, present
}
WITH me, item,
     CASE WHEN count(present) = count(present.derived) THEN coalesce(avg(part), max(rank)) END AS rating,
     head(collect(CASE WHEN present.derived THEN present END)) AS old
// A mean's last digits depend on the order of its parts.
WHERE abs(coalesce(old.rating, -1) - coalesce(rating, -1)) > 1e-9
FOREACH (_ IN CASE WHEN old IS NULL THEN [1] END | CREATE (me)-[:RATED {rating: rating, derived: true}]->(item))
FOREACH (_ IN CASE WHEN rating IS NOT NULL THEN [1] END | SET old.rating = rating)
FOREACH (_ IN CASE WHEN rating IS NULL THEN [1] END | DELETE old)
