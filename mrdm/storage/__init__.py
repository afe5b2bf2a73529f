"""Sets of queries with their counts, held as arrays, and their file format."""
