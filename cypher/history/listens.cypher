// The tracks that a user's history has put in the graph, and how many plays each got from it.
// :param {user: 'me'}
MATCH (:User {id: $user})-[listened:LISTENED]->(track:Track)
WHERE listened.imported IS NOT NULL
RETURN track.id AS track, listened.imported AS plays
