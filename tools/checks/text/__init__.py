"""The checks that read words: `items`, `scams` and `instructions`."""
