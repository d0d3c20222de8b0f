// No two users have the same id.
CREATE CONSTRAINT tunegraph_unique_user IF NOT EXISTS
FOR (user:User) REQUIRE user.id IS UNIQUE
