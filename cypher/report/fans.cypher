// How many of some users listen to each item.
// :param {users: ['2', '3'], label: 'Artist'}
UNWIND $users AS userId
MATCH (:User {id: userId})-[:RATED]->(item:$($label))
WITH item, count(*) AS fans
RETURN collect(toString(item.id)) AS id, collect(fans) AS fans
