:- modeh(1, customer(+person, #class)).
:- modeb(*, parent(+person, -child)).
:- modeb(*, buys(+person, #item)).
:- modeb(*, male(+child)).

customer(c1, pos). customer(c2, pos). customer(c3, neg).
parent(c1, x1). parent(c2, x2). male(x1). male(x2).
buys(c1, 'crème brûlée'). buys(c2, 'crème brûlée'). buys(c3, 7).
