"""Matching of queries, against data and against other queries.

A `Matcher` runs a `Pack` of queries against an `Instance`. The other kernels put it to one use
each. Literals and sets of variables are as in `mrdm.queries`.
"""
