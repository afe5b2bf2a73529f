"""Finds the key, the types, the modes and the cut points that the data does not declare."""
