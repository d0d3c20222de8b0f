// Whether friends share more artists than strangers do.
// The strangers are the same people, each paired with somebody else's friend. The overlap is the
// artists that both know over those that either knows.
// :param {pairs: 2000}
MATCH (one:User)-[:FRIEND]->(other:User)
WITH one, other
ORDER BY reverse(one.id + other.id), one.id
LIMIT $pairs
WITH collect(one) AS ones, collect(other) AS others
UNWIND range(0, size(ones) - 1) AS position
UNWIND [0, size(ones) / 2] AS shift
WITH DISTINCT ones[position] AS one, others[(position + shift) % size(ones)] AS other
WHERE one <> other
WITH EXISTS { (one)-[:FRIEND]-(other) } AS are_friends,
     COLLECT { MATCH (one)-[:RATED]->(artist:Artist) RETURN artist } AS mine,
     COLLECT { MATCH (other)-[:RATED]->(artist:Artist) RETURN artist } AS theirs
WITH are_friends, size([artist IN mine WHERE artist IN theirs]) AS shared,
     size(mine) + size(theirs) AS both
WHERE both > 0
RETURN CASE WHEN are_friends THEN 'friends' ELSE 'strangers' END AS who, count(*) AS pairs,
       round(avg(shared), 2) AS shared_artists,
       round(avg(toFloat(shared) / (both - shared)), 4) AS overlap
ORDER BY who
