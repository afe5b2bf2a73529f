"""What any part may need to run: buffers, interning, threads, budgets, workers and output files."""
