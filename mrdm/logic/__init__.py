"""Terms, literals, modes and languages: immutable values that import nothing above them."""
