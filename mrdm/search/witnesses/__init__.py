"""What takes the place of rows where those would multiply: one answer at a time, found on demand.

    at(c1, shop) ... at(c9999, shop). sells(shop, p1) ... sells(shop, p9999).

`at(A,B), sells(B,C)` has 10^8 answers. Its count needs one for each key, a *witness*, and its
closure one in which each further literal fails. A stem whose rows `stems.rows` gives up on is
*unlisted*, and so is all below it. Each of its queries then costs a search for each key.

lookups, sets    the facts, as sets of objects by what is bound
domains, plan    the objects that each variable may take, and the order to bind them in
solver           a witness for one key
narrowing        the few keys that are worth trying for a rare literal
closure          the literals that hold in all answers
sifting          the candidates of a query, and the keys of each
unlisted         an unlisted stem, from its parent
itemsets         the walk through the items of an unlisted stem
"""
