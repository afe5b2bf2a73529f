% Edit these modes, and give this file to mrdm together with the data.
:- modeh(1, sale(+sale)).
:- keys(sale_paid/2).
:- modeb(*, carrier_fast(+carrier,#value)).
:- modeb(*, customer_region(+customer,#value)).
:- modeb(*, sale_customer_id(+sale,-customer)).
:- modeb(*, sale_carrier(+sale,-carrier)).
:- modeb(*, sale_shop_id(+sale,#value)).
:- modeb(*, sale_day(+sale,#value)).
:- modeb(*, sale_size(+sale,#value)).
:- modeb(*, sale_python(+sale,#value)).
:- modeb(*, sale_version(+sale,#value)).
:- modeb(*, sale_rating(+sale,#value)).
:- modeb(*, sale_amount_at_least(+sale,#number)).
:- cut_points(sale_amount_at_least(+sale,#number), [26.11, 50.73, 72.84]).
:- modeb(*, sale_fee(+sale,#value)).

% Left out: the same for all, different for each, or a way back.
% :- modeb(*, sale_customer_id(-sale,+customer)).
% :- modeb(*, sale_carrier(-sale,+carrier)).

sale_amount_at_least(X,T) :- sale_amount(X,V), number(V), V >= T.
