% Which flats were let within a week? The data is made up.

classes([let, empty]).
minfreq(0.3).
talking(2).

typed_language(yes).
type(room(room)).
type(kind(room, kind)).
type(bright(room)).

rmode(3: room(+-R)).
rmode(kind(+R, #[kitchen, bedroom])).
rmode(bright(+R)).
