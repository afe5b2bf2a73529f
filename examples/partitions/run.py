"""The paper's experiment: mutagenesis at count 1, in 1 to 16 partitions."""

import argparse

import mrdm
from mrdm.runtime.extras import needs_extra

PARTITIONS = (1, 2, 4, 8, 16)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--max-vars", type=int, default=5)
    parser.add_argument("--plot", metavar="FILE", help="draw the times, as .svg or .png")
    options = parser.parse_args()

    database = mrdm.load(mrdm.example("mutagenesis"))
    print("parts  queries      all pairs  same variables      diff-sets  mining s  merging s")
    times = []
    for parts in PARTITIONS:
        result = mrdm.mine(
            database, min_count=1, max_vars=options.max_vars, partitions=parts, jobs=1
        )
        assert result.merge_stats is not None
        pairs, mining, merging = result.merge_stats
        counts = "".join(f"{count:>15,}" for count in pairs)
        print(f"{parts:>5} {len(result):>8,}{counts} {mining:>10.3f} {merging:>10.3f}")
        times.append((mining, merging))
    if options.plot:
        plot(times, options.plot)


def plot(times: list[tuple[float, float]], path: str) -> None:
    with needs_extra("plot"):
        from matplotlib.figure import Figure

    mining, merging = zip(*times, strict=True)
    each = [seconds / parts for seconds, parts in zip(mining, PARTITIONS, strict=True)]
    figure = Figure((6, 3.6), layout="constrained")
    axes = figure.subplots()
    names = list(map(str, PARTITIONS))
    axes.plot(names, mining, "o-", label="mining, all partitions")
    axes.plot(names, each, "o--", label="mining, one partition")
    axes.plot(names, merging, "s-", label="merging")
    axes.set(xlabel="Partitions", ylabel="Seconds on one thread", ylim=(0, None))
    axes.legend(frameon=False)
    figure.savefig(path)


if __name__ == "__main__":
    main()
