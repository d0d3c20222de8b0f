// Whether the data set has any rating that was given, and not derived.
RETURN EXISTS {
  MATCH (user:User)-[rated:RATED]->() WHERE user.personal IS NULL AND rated.derived IS NULL
} AS hasRatings
