"""Sets of labelled graphs, molecules among them."""
