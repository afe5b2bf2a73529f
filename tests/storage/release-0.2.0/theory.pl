:- encoding(utf8).
% member_left/2 in 1 clause of size 2, with 4 errors: cost 6. It is proved the best: no theory with
% this default within 2 variables and 2 body literals costs less.

% Clause 1 covers yes: 14, no: 4.
member_left(A,Class) :-
    sum_of_visit_fee_below(A,10), !, Class = yes.

% Clause 2 is the default.
member_left(_,no).

sum_of_visit_fee_below(X,T) :- sum_of_visit_fee(X,V), number(V), V < T.
sum_of_visit_fee(A,V) :- member(A), findall(X, (visit_member_id(R1,A), visit_fee(R1,C), number(C), X = C), Xs), sum_list(Xs,S), (abs(S)*10000000 < 2**52 -> V is round(S*10000000)/10000000 ; V = S).

% `mrdm predict` reads new data by this line.
% mrdm-theory {"version":1,"head":"member_left(+member,#class)","groups":{},"language":{"key":"member(+member)","modes":["sum_of_visit_fee_below(+member,#number)"],"cut_points":{"sum_of_visit_fee_below(+member,#number)":["10","29"]},"definitions":["sum_of_visit_fee_below(X,T) :- sum_of_visit_fee(X,V), number(V), V < T."],"derived":[],"max_vars":2,"distinct":false,"connected":false,"max_literals":2,"schema":{"key":"member","class":"left","tables":{"member":{"named_by":"member_id","columns":{"member_id":{"role":"id","decimal":".","traits":"identifying text"},"age":{"role":"number","decimal":".","traits":"text"},"plan":{"role":"category","traits":"text"},"joined":{"role":"date","dates":"day-first","traits":"in_order text"},"left":{"role":"category","traits":"text"}}},"visit":{"named_by":"visit_id","columns":{"visit_id":{"role":"id","decimal":".","traits":"identifying text"},"member_id":{"role":"link","decimal":".","traits":"text","to":["member","member_id"]},"place":{"role":"category","traits":"text"},"fee":{"role":"number","decimal":".","unit":"$","traits":"formatted text"}}}}},"derivations":[{"name":"sum_of_visit_fee","table":"member","function":"sum","path":["<visit.member_id=member.member_id"],"column":"fee","decimals":7}]}}
