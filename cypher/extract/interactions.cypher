// The given listens or ratings of some users, as one row of lists a user.
// A time of -1 stands for none.
// :param {users: ['2'], type: 'LISTENED', times: false}
UNWIND $users AS userId
MATCH (me:User {id: userId})
CALL (me) {
  MATCH (me)-[edge:$($type)]->(item)
  WHERE edge.derived IS NULL
  RETURN collect(id(item)) AS items,
         collect(coalesce(edge.rating, edge.plays, 1)) AS amounts,
         collect(CASE WHEN $times THEN coalesce(edge.time, -1) END) AS times
}
RETURN id(me) AS user, items, amounts, times
