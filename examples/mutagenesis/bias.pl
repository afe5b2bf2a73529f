% Count compounds, each with its class, and describe them by their atoms and bonds.
:- modeh(1, drug(+drug, #class)).
:- modeb(*, atm(+drug, -atom, #element)).
:- modeb(*, bond(+drug, -atom, -atom, #kind)).
