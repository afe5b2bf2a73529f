"""The SWI-Prolog side: it evaluates rules, answers queries and checks results."""
