"""Training and batch scoring on Apache Spark, the optional extra."""
