"""The SWI-Prolog modules."""
