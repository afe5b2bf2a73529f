"""One module per file format. Each yields a `Program`."""
