"""Queries and features as SQL on the user's own tables.

`cells` and `dates` read a column as mrdm did, `conditions` turns literals into tests on rows, and
`statements` puts those together. What differs between databases is in `dialects`.
"""
