"""Tasks, splits and measures."""
