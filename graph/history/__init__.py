"""Personal listening histories, which a home keeps apart from its data set."""
