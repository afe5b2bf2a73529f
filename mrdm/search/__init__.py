"""The compiled search. docs/architecture.md explains it; in short:

1. `encoding`, `groups` and `network` index the facts by object.
2. A *stem* is the closure of a smaller stem and one literal that brings new variables. `rows`
   lists its answers, and `steps` plans its children.
3. Every connected closed query contains a stem with the same variables. `blocks` and `walker`
   find them as the closed itemsets of the stem's answers.
4. Every other closed query is a multiset of connected *pieces*, which `combiner` puts together
   without ever listing the product of their answers.
"""
