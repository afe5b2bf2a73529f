"""The tasks of ILP systems: Aleph, Progol, Popper and ACE."""
