% Count sentences, and describe them by the shape of their parse trees.
:- modeh(1, sentence(+sentence)).
:- modeb(*, node(+sentence, -node, #tag)).
:- modeb(*, child(-node, -node)).
:- modeb(*, next(-node, -node)).
