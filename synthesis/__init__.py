"""High-utility itemsets, and their synthesis across sources."""

lazy from synthesis.budget import Budget
lazy from synthesis.comparison import Comparison, compare
lazy from synthesis.errors import BudgetError, InputError, SynthesisError, SynthesisWarning
lazy from synthesis.itemsets import Itemsets
lazy from synthesis.mining import mine
lazy from synthesis.model import Estimate, Synthesis, synthesize
lazy from synthesis.plots import plot_comparison
lazy from synthesis.readers import read_patterns, read_transactions
lazy from synthesis.readers.layout import Layout
lazy from synthesis.readers.spmf import read_names
lazy from synthesis.transactions import Transactions
lazy from synthesis.writers import write_csv, write_spmf

__all__ = [
    "Budget",
    "BudgetError",
    "Comparison",
    "Estimate",
    "InputError",
    "Itemsets",
    "Layout",
    "Synthesis",
    "SynthesisError",
    "SynthesisWarning",
    "Transactions",
    "compare",
    "mine",
    "plot_comparison",
    "read_names",
    "read_patterns",
    "read_transactions",
    "synthesize",
    "write_csv",
    "write_spmf",
]
