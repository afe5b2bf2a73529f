% Which flats were let within a week? The data is made up.

:- set(i, 2).
:- set(noise, 1).

:- modeh(1, let(+flat)).
:- modeb(*, has_room(+flat, -room)).
:- modeb(1, kind(+room, #kind)).
:- modeb(1, bright(+room)).

:- determination(let/1, has_room/2).
:- determination(let/1, kind/2).
:- determination(let/1, bright/1).

bright(Room) :- windows(Room, N), N >= 2.

has_room(f1, r11).  kind(r11, kitchen).  windows(r11, 2).
has_room(f1, r12).  kind(r12, bedroom).  windows(r12, 1).
has_room(f2, r21).  kind(r21, kitchen).  windows(r21, 3).
has_room(f2, r22).  kind(r22, bedroom).  windows(r22, 2).
has_room(f3, r31).  kind(r31, kitchen).  windows(r31, 2).
has_room(f4, r41).  kind(r41, kitchen).  windows(r41, 1).
has_room(f4, r42).  kind(r42, bedroom).  windows(r42, 2).
has_room(f5, r51).  kind(r51, bedroom).  windows(r51, 1).
has_room(f6, r61).  kind(r61, kitchen).  windows(r61, 0).
