% Edit these modes, and give this file to mrdm together with the data.
:- modeh(1, member(+member)).
:- keys(member_left/2).
:- modeb(*, member_age_at_least(+member,#number)).
:- cut_points(member_age_at_least(+member,#number), [35, 45, 58]).
:- modeb(*, member_plan(+member,#value)).
:- modeb(*, member_joined_since(+member,#date)).
:- cut_points(member_joined_since(+member,#date), ['2024-03-23', '2024-05-19', '2024-07-23']).
:- modeb(*, visit_member_id(-visit,+member)).
:- modeb(*, visit_place(+visit,#value)).
:- modeb(*, visit_fee_at_least(+visit,#number)).
:- cut_points(visit_fee_at_least(+visit,#number), [6.5, 11.5, 16.5]).

% Left out: the same for all, different for each, or a way back.
% :- modeb(*, visit_member_id(+visit,-member)).

member_age_at_least(X,T) :- member_age(X,V), number(V), V >= T.
member_joined_since(X,T) :- member_joined(X,V), atom(V), V @>= T.
visit_fee_at_least(X,T) :- visit_fee(X,V), number(V), V >= T.
