"""High-utility itemsets, and their synthesis across sources."""
