"""The default method: a ranker learned over the other scorers."""
