// The largest genre, down to its best-known artists, their albums and their tracks.
// :param {artists: 6, albums: 2, tracks: 2}
OPTIONAL MATCH (genre:Genre)
WITH genre ORDER BY COUNT { (genre)<-[:IN_GENRE]-() } DESC, genre.id LIMIT 1
CALL (genre) {
  MATCH toArtist = (genre)<-[:IN_GENRE]-(artist:Artist)
  WITH toArtist, artist
  ORDER BY EXISTS { (artist)<-[:BY]-() } DESC, COUNT { (artist)<-[:RATED]-() } DESC, artist.id
  LIMIT $artists
  CALL (artist) {
    MATCH toAlbum = (artist)<-[:BY]-(album:Album)
    WITH toAlbum, album ORDER BY COUNT { (album)<-[:RATED]-() } DESC, album.id LIMIT $albums
    UNWIND [toAlbum] + COLLECT {
      MATCH toTrack = (album)<-[:ON_ALBUM]-(track)
      RETURN toTrack ORDER BY COUNT { (track)<-[:RATED]-() } DESC, track.id LIMIT $tracks
    } AS path
    RETURN collect(path) AS records
  }
  UNWIND [toArtist] + records + COLLECT {
    MATCH toSingle = (artist)<-[:BY]-(track:Track)
    WHERE NOT EXISTS { (track)-[:ON_ALBUM]->() }
    RETURN toSingle ORDER BY COUNT { (track)<-[:RATED]-() } DESC, track.id LIMIT $tracks
  } AS path
  RETURN collect(path) AS paths
}
RETURN CASE WHEN genre IS NULL THEN 'This data set has no genres.' ELSE [genre] + paths END AS picture
