"""Stage 2: the queries that add literals to a stem, as the closed itemsets of its rows."""
