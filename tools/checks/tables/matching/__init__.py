"""Match the rows of one table with those of another, as people write them."""
