"""Tables from CSV files, SQLite and data frames, and their rows as objects."""
