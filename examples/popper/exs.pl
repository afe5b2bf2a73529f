pos(let(f1)).
pos(let(f2)).
pos(let(f3)).
neg(let(f4)).
neg(let(f5)).
neg(let(f6)).
