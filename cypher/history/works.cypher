// The data set's albums and tracks by these artists, each as its id, name and number of listeners.
// :param {artists: ['radiohead']}
UNWIND $artists AS id
MATCH (artist:Artist {id: id})
// Labels are checked after the walk, or the planner may scan every track for each artist.
CALL (artist) { MATCH (artist)<-[:BY]-()<-[:ON_ALBUM*0..1]-(work) RETURN DISTINCT work }
WITH DISTINCT id, work
WHERE work:Album|Track AND work.personal IS NULL AND work.id IS NOT NULL
RETURN id AS artist,
       CASE WHEN work:Album THEN 'album' ELSE 'track' END AS kind,
       collect([work.id, toString(coalesce(work.name, work.id)), COUNT { (work)<-[:RATED]-() }]) AS works
