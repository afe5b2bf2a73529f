has_room(f1,r11).  kitchen(r11).  bright(r11).
has_room(f1,r12).  bedroom(r12).
has_room(f2,r21).  kitchen(r21).  bright(r21).
has_room(f2,r22).  bedroom(r22).  bright(r22).
has_room(f3,r31).  kitchen(r31).  bright(r31).
has_room(f4,r41).  kitchen(r41).
has_room(f4,r42).  bedroom(r42).  bright(r42).
has_room(f5,r51).  bedroom(r51).
has_room(f6,r61).  kitchen(r61).
