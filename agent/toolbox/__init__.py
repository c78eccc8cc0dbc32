"""The tools as a model calls and reads them."""
