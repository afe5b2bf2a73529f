"""Queries and facts as kernels see them: canonical form, linkedness, and the index of facts.

Here a literal is `stride` ints: its label, then the variable in each of the label's variable
slots, padded with zeros. A query is an array of those, without the key atom, whose variables are
always the first ones. A set of variables is a 64-bit mask.
"""
