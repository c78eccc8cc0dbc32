"""Which rows are under audit, and which only came with them."""
