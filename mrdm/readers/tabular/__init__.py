"""What CSV files, SQLite and data frames share: cells, links, and rows as objects."""
