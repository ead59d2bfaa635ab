"""Series out of rows of text: long tables, grids, and the two together."""
