"""The cells, columns and links of tables, whatever they were read from."""
