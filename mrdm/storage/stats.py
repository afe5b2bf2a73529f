"""What a merge had to do."""

from typing import NamedTuple


class Pairs(NamedTuple):
    """Pairs of queries from two inputs: all, those with the same variables, and of those the ones
    in which neither query is common to all inputs."""

    product: int = 0
    same_variables: int = 0
    diff_sets: int = 0

    def plus(self, other: Pairs) -> Pairs:
        return Pairs(*map(sum, zip(self, other, strict=True)))


class MergeStats(NamedTuple):
    """Sums over all tasks. Answering counts as mining, and making the request as merging."""

    pairs: Pairs = Pairs()
    mining_seconds: float = 0
    merging_seconds: float = 0

    def plus(self, other: MergeStats) -> MergeStats:
        return MergeStats(
            self.pairs.plus(other.pairs),
            self.mining_seconds + other.mining_seconds,
            self.merging_seconds + other.merging_seconds,
        )
