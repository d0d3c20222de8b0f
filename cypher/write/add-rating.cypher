// Set a user's rating of an item or a genre. It gets the present time, where the data set has times.
// :param {user: '2', label: 'Artist', item: '51', rating: 90.0}
CALL () {
  MATCH (:User)-[other:RATED]->() WITH other LIMIT 100
  RETURN CASE WHEN count(other.time) > 0 THEN datetime().epochSeconds END AS now
}
MATCH (me:User {id: $user})
MATCH (item:$($label) {id: $item})
MERGE (me)-[rated:RATED]->(item)
SET rated.rating = $rating, rated.time = now
REMOVE rated.derived
