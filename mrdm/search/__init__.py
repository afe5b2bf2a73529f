"""The one search. docs/architecture.md traces an example through its three stages:

1. `stems` add variables. A *stem* is the closure of a smaller stem and one literal that brings new
   variables. Its answers are listed, as rows.
2. `items` add literals. Every connected closed query contains a stem with the same variables, and
   so is a closed itemset of that stem's rows.
3. `pieces` add parts that share only the key. A *piece* is a connected query in that role.

Where the rows of a stem would multiply, `witnesses` do the first two stages without any.

`walker` goes through the stages, `claims` has each query met once, and an `objective` says which
queries are kept and which subtrees are worth entering. `run` is the way in.
"""
