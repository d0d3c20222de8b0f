// The data set's artists, with their numbers of listeners, to match a history's names to.
MATCH (artist:Artist)
WHERE artist.id IS NOT NULL AND artist.personal IS NULL
RETURN collect(toString(artist.id)) AS ids,
       collect(toString(coalesce(artist.name, artist.id))) AS names,
       collect(COUNT { (artist)<-[:RATED]-() }) AS listeners
