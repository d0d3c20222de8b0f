// Delete some of tunegraph's own relationships. Repeat until fewer than `limit` are done.
// :param {limit: 0}
MATCH (:User|Track|Album|Artist)
      -[edge:LISTENED|RATED|FRIEND|TAGGED|ON_ALBUM|BY|IN_GENRE|HAS_TAG|USES_TAG|SIMILAR_TO|RECOMMENDED]->
      (:User|Track|Album|Artist|Genre|Tag)
WITH edge LIMIT $limit
DELETE edge
RETURN count(*) AS done
