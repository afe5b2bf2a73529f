"""Stage 1: from a stem to its children, which have more variables. `stem` has the overview."""
