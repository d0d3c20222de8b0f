// Whether the database holds anything at all.
// :param {}
RETURN EXISTS { MATCH () } AS found
