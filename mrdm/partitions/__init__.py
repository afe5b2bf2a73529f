"""Mine each horizontal partition alone, and merge the results exactly.

After Seki and Tanimoto, "Distributed Closed Pattern Mining in Multi-Relational Data based on
Iceberg Query Lattices", CLA 2012. docs/distributed.md has the protocol and the corrections.
"""
