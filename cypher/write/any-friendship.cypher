// Whether any two users are friends.
RETURN EXISTS { (:User)-[:FRIEND]->(:User) } AS found
