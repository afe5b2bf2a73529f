"""Terms, literals, modes, programs and relations, as values."""
