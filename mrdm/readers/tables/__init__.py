"""Tables from files, servers and data frames, and their rows as objects."""
