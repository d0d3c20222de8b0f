// Name each stand-in genre after its tag, and delete those that nothing leads to any more.
MATCH (genre:Genre {derived: true})
OPTIONAL MATCH (tag:Tag {id: substring(genre.id, size('tag:'))})
WITH genre, tag, EXISTS { (genre)--() } AS used
FOREACH (_ IN CASE WHEN used AND coalesce(genre.name, '') <> tag.name THEN [1] END |
  SET genre.name = tag.name, genre.key = tag.key
)
FOREACH (_ IN CASE WHEN NOT used THEN [1] END | DELETE genre)
