"""Matching of queries, against data and against other queries.

A `Matcher` runs a `Pack` of queries against an `Instance`. Where answers multiply, a `Join` counts
subgoals instead. The other kernels put those to one use each. Literals and sets of variables are as
in `mrdm.queries`.
"""
