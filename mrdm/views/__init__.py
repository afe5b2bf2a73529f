"""What people get out of a result: rankings, the lattice, rules and features."""
