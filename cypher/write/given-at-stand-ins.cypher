// Whether a given relationship ends at a genre that only stands in for a tag.
RETURN EXISTS { (:Genre {derived: true})-[edge]-() WHERE edge.derived IS NULL } AS found
