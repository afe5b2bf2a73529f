"""Findings, their significance, and theories: the one search under objectives that have a target.

best           finds the sets of keys that score best under some weights
lists          chooses findings among those, and `features` columns
naming         gives each chosen set a short form
permutations   finds how well any query does on shuffled targets
deepening      repeats all that in ever larger languages, until a limit
theories       chooses clauses of least cost
"""
