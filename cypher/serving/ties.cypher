// The paths behind the reasons for some recommendations, one row for each pair.
// Each pair may name an item that the user likes, to check for shared listeners, and another, to
// check for a shared tag or genre. A rating below $lowestLike ties nothing, unless from plays.
// :param {label: 'Artist', lowestLike: 0, pairs: [{number: 0, user: '2', item: '51', heard: {label: 'Artist', id: '52'}, alike: null, trait: null}]}
UNWIND $pairs AS pair
MATCH (item:$($label) {id: pair.item})
CALL (pair, item) {
  MATCH (:User {id: pair.user})-[:FRIEND]-(friend)
  WITH DISTINCT friend
  MATCH (friend)-[rated:RATED]->(item)
  WITH friend, rated, EXISTS { (friend)-[:LISTENED]->(item) } AS plays
  WHERE rated.rating >= $lowestLike OR (rated.derived AND plays)
  WITH friend, plays ORDER BY rated.rating DESC, friend.id
  RETURN count(friend) AS friendCount, collect(friend.id)[..3] AS friends,
         NOT false IN collect(plays) AS friendsPlay
}
CALL (pair, item) {
  MATCH (heard:Track|Album|Artist {id: pair.heard.id})
  WHERE pair.heard.label IN labels(heard)
  WITH CASE WHEN COUNT { (heard)<-[:RATED]-() } < COUNT { (item)<-[:RATED]-() }
            THEN [heard, item] ELSE [item, heard] END AS ends
  WITH ends[0] AS smaller, ends[1] AS larger
  MATCH (smaller)<-[one:RATED]-(listener)
  WITH smaller, larger, one, listener LIMIT 3000
  MATCH (listener)-[other:RATED]->(larger)
  WHERE listener.id <> coalesce(pair.user, '')
  WITH listener, [one, other] AS ratings,
       EXISTS { (smaller)<-[:LISTENED]-(listener)-[:LISTENED]->(larger) } AS plays
  WHERE all(rated IN ratings WHERE rated.rating >= $lowestLike OR (rated.derived AND plays))
  WITH listener, plays LIMIT 2
  RETURN collect(listener.id) AS sharedListeners, NOT false IN collect(plays) AS listenersPlay
}
CALL (pair, item) {
  MATCH (trait:Tag|Genre {id: pair.trait.id})
  WHERE pair.trait.label IN labels(trait)
  MATCH (alike:Track|Album|Artist|Genre {id: pair.alike.id})
  WHERE pair.alike.label IN labels(alike)
    AND all(end IN [item, alike] WHERE end = trait OR any(
      holder IN [end] + [(end)-[:ON_ALBUM|BY]->(above) | above]
      WHERE EXISTS { (holder)-[:HAS_TAG|IN_GENRE]->(trait) }
    ))
  RETURN head(collect(coalesce(trait.name, trait.id))) AS trait
}
RETURN pair.number AS number, friendCount, friends, friendsPlay, sharedListeners, listenersPlay, trait,
       [(item)-[:ON_ALBUM]->(album) | album.id] AS albums,
       [(item)-[:BY]->(artist) | artist.id]
         + [(item)-[:ON_ALBUM]->()-[:BY]->(artist) | artist.id] AS artists,
       COUNT { (item)<-[:RATED]-() } AS listeners
