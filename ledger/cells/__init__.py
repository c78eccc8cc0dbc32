"""One cell at a time: numbers and dates as people write them."""
