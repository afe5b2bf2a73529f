"""The public functions, which `mrdm` exports and the command line calls."""
