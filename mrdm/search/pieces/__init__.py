"""Stage 3: the queries whose non-key variables fall into several pieces."""
