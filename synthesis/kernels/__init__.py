"""The compiled loops. They know items as numbers and utilities as 64-bit integers."""
