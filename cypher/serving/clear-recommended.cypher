// Delete the lists that were written for some users.
// :param {users: ['2']}
UNWIND $users AS userId
MATCH (:User {id: userId})-[old:RECOMMENDED {derived: true}]->()
DELETE old
