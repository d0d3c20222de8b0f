"""Personal listening histories: kept in the home, and matched to whichever data set is loaded."""
