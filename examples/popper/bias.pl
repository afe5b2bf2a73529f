% Which flats were let within a week? The data is made up.

max_body(4).

head_pred(let,1).
body_pred(has_room,2).
body_pred(kitchen,1).
body_pred(bedroom,1).
body_pred(bright,1).

type(let,(flat,)).
type(has_room,(flat,room)).
type(kitchen,(room,)).
type(bedroom,(room,)).
type(bright,(room,)).

direction(has_room,(in,out)).

:- clause(C), #count{V : var_type(C,V,flat)} != 1.
