"""PDFs as sheets: `pages` takes the tables and text off each page, and `sheet` joins them up."""
