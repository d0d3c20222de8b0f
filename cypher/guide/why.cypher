// Some items for a user, and the paths that lead from the user to each.
// With written, the items are those of a list that `recommend --write` left, if there is one.
// :param {written: true, label: 'Artist', routes: ['friends', 'tags', 'taxonomy', 'listeners'], picks: 4}
CALL () {
  MATCH (user:User)-[:RECOMMENDED]->(item) WHERE $written
  RETURN user, labels(item)[0] AS kind, 0 AS preference LIMIT 1
  UNION ALL
  MATCH (user:User) WHERE user.id IS NOT NULL
  WITH user ORDER BY user.id LIMIT 1000
  RETURN user, CASE WHEN EXISTS { (:$($label)) } OR NOT $written THEN $label ELSE 'Track' END AS kind, 1 AS preference
  ORDER BY COUNT { (user)-[:FRIEND]-() } >= 5 DESC, COUNT { (user)-[:USES_TAG]->() } >= 5 DESC,
           abs(COUNT { (user)-[:RATED]->() } - 50), user.id
  LIMIT 1
}
WITH user AS listener, kind ORDER BY preference LIMIT 1
// Candidates lie near the user's favourites, in the taxonomy or through other listeners.
WITH listener, kind, listener.id AS exampleUser, COLLECT {
  MATCH (listener)-[rated:RATED]->(liked)
  WITH liked ORDER BY rated.rating DESC, liked.id LIMIT 20
  CALL (liked, kind) {
    MATCH (liked)-[:BY|ON_ALBUM|IN_GENRE*1..2]-(near)
    WITH near LIMIT 2000
    WITH near WHERE kind IN labels(near)
    RETURN near LIMIT 30
    UNION
    MATCH (liked)<-[:RATED]-()-[:RATED]->(near)
    WITH near LIMIT 200
    WITH near WHERE kind IN labels(near)
    RETURN near LIMIT 5
  }
  RETURN DISTINCT near.id
} AS exampleItems
CALL (exampleUser, exampleItems) {
  // Scores begin.
  OPTIONAL MATCH (:User {id: exampleUser})-[advice:RECOMMENDED]->(item)
  WITH collect(item.id) AS listed, collect(-advice.rank) AS places
  RETURN CASE WHEN listed = [] THEN exampleItems ELSE listed END AS items, places AS score
  // Scores end.
}
CALL (listener, kind, items, score) {
  UNWIND range(0, size(items) - 1) AS place
  MATCH (item:Track|Album|Artist {id: items[place]})
  WHERE kind IN labels(item) AND NOT EXISTS { (listener)-[:RATED]->(item) }
  WITH item, score[place] AS value WHERE value IS NULL OR NOT isNaN(value)
  WITH item, value ORDER BY value DESC, COUNT { (item)<-[:RATED]-() } DESC, item.id LIMIT $picks
  OPTIONAL CALL (listener, item) {
    MATCH path = (listener)-[:RECOMMENDED]->(item) WHERE $written
    RETURN path
    UNION
    MATCH path = (listener)-[:FRIEND]-()-[:RATED]->(item) WHERE 'friends' IN $routes
    RETURN path LIMIT 3
    UNION
    MATCH path = (listener)-[:FRIEND]-()-[:FRIEND]-()-[:RATED]->(item) WHERE 'circle' IN $routes
    RETURN path LIMIT 2
    UNION
    MATCH path = (item)-[:BY|ON_ALBUM*0..1]->()-[:HAS_TAG]->()<-[uses:USES_TAG]-(listener)
    WHERE 'tags' IN $routes
    RETURN path ORDER BY uses.times DESC LIMIT 2
    UNION
    // Both ends step up the taxonomy, since a step down from a genre may reach most of the graph.
    MATCH up = (item)-[:BY|ON_ALBUM|IN_GENRE*1..2]->(meeting) WHERE 'taxonomy' IN $routes
    CALL (listener, meeting) {
      MATCH (listener)-[rated:RATED]->(liked)
      WITH rated, liked ORDER BY liked:Track, rated.rating DESC, liked.id LIMIT 300
      MATCH down = (liked)-[:BY|ON_ALBUM|IN_GENRE*0..1]->(above)
      WITH rated, down, above ORDER BY length(down), rated.rating DESC
      WHERE above.id = meeting.id AND labels(above) = labels(meeting)
      RETURN rated, down LIMIT 1
    }
    RETURN [up, down, rated] AS path ORDER BY length(up) + length(down), rated.rating DESC LIMIT 2
    UNION
    MATCH (item)<-[theirs:RATED]-(other) WHERE 'listeners' IN $routes
    WITH theirs, other LIMIT 20
    MATCH shared = (other)-[:RATED]->()<-[:RATED]-(listener)
    RETURN [theirs, shared] AS path LIMIT 1
  }
  WITH item, value, collect(path) AS paths
  RETURN collect({item: item.name, score: value}) AS scores, collect([item] + paths) AS picture
}
RETURN CASE WHEN scores = [] THEN 'Nothing of this kind is reached in this data set.' ELSE scores END AS result,
       CASE WHEN scores <> [] THEN [listener] + picture END AS picture
