"""Timings of whole commands. `make bench` runs them and rewrites docs/benchmarks.md."""
