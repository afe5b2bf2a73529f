"""Variables that can only be leaves, such as a molecule's hydrogens.

A *leaf bundle* always leads to an object with no other link, and shares its labels with no other
bundle but its own reverse. Under `distinct`, a variable at its far end takes part in nothing else
and competes with no other variable, so it matters only how many such objects are free. The search
treats "has n of them" as an item of the stem, and lists no answers for it.
"""

import cython
from cython import bint, cast
from cython.cimports.mrdm.search.structs import LONG_RUN, p_Link, p_Span

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.network import Network


class Leaves:
    """`most[bundle]` is the longest run of a leaf bundle, else 0, and `labels` marks their labels.

    With `never_link`, each literal is linked by the key alone, so no leaf is needed to link others.
    """

    never_link: bint

    def __init__(self, network: Network) -> None:
        self.most = Buffer()
        self.most.pad(network.bundles.size, 0)
        self.labels = Buffer()
        self.labels.pad(network.alphabet.arities.size, 0)

    def find(self, network: Network) -> cython.int:
        bundles: Buffer = Buffer()
        self._measure_runs(network)
        self._count_bundles(network, bundles)
        stride, most, reverses = network.alphabet.stride, self.most.ints, network.reverses
        for bundle in range(self.most.size):
            if most[bundle] > 0 and most[reverses.ints[bundle]] > 0:
                most[bundle] = most[reverses.ints[bundle]] = 0  # both ends are leaves
            facts, count = network.bundles.at(bundle) + 1, network.bundles.length(bundle) // stride
            for index in range(count):
                if most[bundle] < 0 or bundles.ints[facts[index * stride]] != 2:
                    most[bundle] = 0
            for index in range(count if most[bundle] else 0):
                self.labels.ints[facts[index * stride]] = True
        self.never_link = True
        starts = network.alphabet.mode_starts.ints
        for label in range(self.labels.size):
            scope = network.groups.scope_slots.words[label]
            by_key: bint = False
            for mode in range(starts[label], starts[label + 1]):
                by_key |= scope != 0 and not network.alphabet.mode_inputs.words[mode] & ~scope
            self.never_link &= by_key
        return 0

    def _measure_runs(self, network: Network) -> cython.int:
        """Leave -1 in `most` for a bundle that somewhere leads to more than a leaf."""
        links, spans = cast(p_Link, network.links.ints), cast(p_Span, network.spans.ints)
        is_key: Buffer = Buffer()
        is_key.pad(network.objects, 0)
        for index in range(network.keys.size):
            is_key.ints[network.keys.ints[index]] = True
        for index in range(network.links.size):
            link, most = links + index, self.most.ints + links[index].bundle
            if (
                link.width != 1
                or link.run > LONG_RUN
                or is_key.ints[link.other]
                or spans[link.other].end - spans[link.other].first != 1
                or links[spans[link.other].first].width != 1
            ):
                most[0] = -1
            elif most[0] >= 0:
                most[0] = max(most[0], link.run)
        return 0

    def _count_bundles(self, network: Network, bundles: Buffer) -> cython.int:
        """For each label, the bundles that have it, other than those of the scope's links."""
        stride, arities = network.alphabet.stride, network.alphabet.arities.ints
        last: Buffer = Buffer()
        last.pad(self.labels.size, -1)
        bundles.pad(self.labels.size, 0)
        counts = bundles.ints
        for bundle in range(self.most.size):
            for index in range(network.bundles.length(bundle) // stride):
                fact = network.bundles.at(bundle) + 1 + index * stride
                for slot in range(1, arities[fact[0]] + 1):
                    if fact[slot] == 0 and last.ints[fact[0]] != bundle:
                        last.ints[fact[0]] = bundle
                        counts[fact[0]] += 1
        return 0
