% The database of Figure 1 in Seki and Tanimoto, "Distributed Closed Pattern Mining in
% Multi-Relational Data based on Iceberg Query Lattices", CLA 2012.

% What is counted, and which literals a query may use.
:- modeh(1, customer(+person)).
:- modeb(*, parent(+person, -child)).
:- modeb(*, buys(+person, #item)).
:- modeb(*, male(+child)).
:- modeb(*, female(+child)).

customer(allen).  buys(allen, pizza).  parent(allen, bill).  parent(allen, jim).
customer(carol).  buys(carol, pizza).  parent(carol, bill).
customer(diana).  buys(diana, cake).   parent(diana, eve).
customer(fred).   buys(fred, cake).    parent(fred, eve).    parent(fred, hera).

male(bill).   male(jim).
female(eve).  female(hera).
