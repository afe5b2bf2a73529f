let(f1).
let(f2).
let(f3).
