% The compounds of ../mutagenesis, which credits their source, in a chemist's words.
:- ['../mutagenesis/drugs', '../mutagenesis/atoms', '../mutagenesis/bonds'].

:- modeh(1, drug(+drug, #class)).
:- modeb(*, has(+drug, #group)).
:- modeb(1, rings_at_least(+drug, #number)).
:- modeb(1, nitro_groups_at_least(+drug, #number)).
:- modeb(1, carbons_at_least(+drug, #number)).
:- cut_points(rings_at_least(+drug, #number), [2, 3, 4]).
:- cut_points(nitro_groups_at_least(+drug, #number), [2, 3]).
:- cut_points(carbons_at_least(+drug, #number), [10, 13, 16]).

bonded(D, A, B, Kind) :- bond(D, A, B, Kind) ; bond(D, B, A, Kind).
next_to(D, A, Element, B, Kind) :- bonded(D, A, B, Kind), atm(D, B, Element).

nitro(D, N) :- atm(D, N, n), next_to(D, N, o, O1, _), next_to(D, N, o, O2, _), O1 @< O2.

has(D, amine) :- atm(D, N, n), next_to(D, N, h, H1, _), next_to(D, N, h, H2, _), H1 @< H2.
has(D, carbonyl) :- atm(D, C, c), next_to(D, C, o, _, 2).
has(D, hydroxyl) :- atm(D, O, o), next_to(D, O, h, _, _).
has(D, halogen) :- atm(D, _, Element), memberchk(Element, [f, cl, br, i]).
has(D, fused_rings) :- atm(D, C, c), aggregate_all(count, bonded(D, C, _, 7), 3).

nitro_groups_at_least(D, N) :- aggregate_all(count, nitro(D, _), Groups), Groups >= N.
carbons_at_least(D, N) :- aggregate_all(count, atm(D, _, c), Carbons), Carbons >= N.
rings_at_least(D, N) :-
    aggregate_all(count, bond(D, _, _, _), Bonds),
    aggregate_all(count, atm(D, _, _), Atoms),
    Bonds - Atoms + 1 >= N.
