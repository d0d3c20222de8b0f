// The data set's albums and tracks by these artists, each as its id, name and number of listeners.
// :param {artists: ['radiohead']}
UNWIND $artists AS id
MATCH (artist:Artist {id: id})<-[:BY]-()<-[:ON_ALBUM*0..1]-(work:Album|Track)
WHERE work.personal IS NULL AND work.id IS NOT NULL
WITH DISTINCT id, work
RETURN id AS artist,
       CASE WHEN work:Album THEN 'album' ELSE 'track' END AS kind,
       collect([work.id, toString(coalesce(work.name, work.id)), COUNT { (work)<-[:RATED]-() }]) AS works
