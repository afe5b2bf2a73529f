"""The paper's tables, its worked example, and a chain of stores, through the library."""

from pathlib import Path

import stores

import synthesis

HERE = Path(__file__).parent

print("The best itemsets of the paper's Tables 1 and 2")
layout = synthesis.Layout(profits=HERE / "profits.csv")
print(synthesis.mine(HERE / "sales.csv", layout=layout, top_k=5).to_frame())

print("\nThe paper's worked example")
patterns = sorted(HERE.glob("patterns-*.txt"))
model = synthesis.synthesize(patterns, min_vote=0.4, min_utility=800_000, max_profit=17_824_032)
print("source weights:", *model.weights)
print(model.to_frame().to_string(float_format="{:.6f}".format))

print("\nA chain of four stores: the exact answer, from their sums alone")
sales = list(stores.generate().values())
print(synthesis.mine(sales, top_k=8).to_frame())

print("\nWhat the weighted model misses there")
comparison = synthesis.compare(sales, min_utility=400, min_vote=0.5)
print(comparison.missed.to_frame())
print(f"average deviation of the rest: {comparison.average_deviation:.4f}")
