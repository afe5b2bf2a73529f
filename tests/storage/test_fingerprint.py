"""Stored requests name their sites by fingerprint, so its value must not change."""

import pickle

import mrdm
from mrdm.storage.header import fingerprint

TEXT = """:- modeh(1, k(+k)). :- modeb(*, has(+k, -t)). :- modeb(*, name(+t, #name)).
k(ann). k(bob). has(ann, 1234567). has(bob, 2). has(bob, 2). name(2, 'Zoë Müller')."""


def test_a_fingerprint_is_that_of_the_first_release():
    relations = mrdm.load(text=TEXT).relations(3)
    assert fingerprint(relations) == "7a133cc534e5d39b58f54c9ce6a84c9d"
    assert fingerprint(pickle.loads(pickle.dumps(relations))) == fingerprint(relations)
