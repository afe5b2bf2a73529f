"""One module per command. Each has a `command`, and imports nothing heavy until it runs."""
