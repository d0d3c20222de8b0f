// How much of the listening goes to each tenth of the artists, the most heard first.
// A listen here is one user and one artist.
MATCH (artist:Artist)
WITH COUNT { (artist)<-[:RATED]-() } AS listeners
ORDER BY listeners DESC
WITH collect(listeners) AS audiences, sum(listeners) AS listens
WHERE listens > 0
UNWIND range(0, size(audiences) - 1) AS rank
WITH 1 + 10 * rank / size(audiences) AS tenth, audiences[rank] AS listeners, listens
RETURN tenth, count(*) AS artists, max(listeners) AS most_listeners,
       min(listeners) AS fewest_listeners,
       round(sum(toFloat(listeners) / listens), 3) AS share_of_listens
ORDER BY tenth
