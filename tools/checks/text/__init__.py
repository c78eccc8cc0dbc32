"""The machinery of the checks that read words: `items`, `scams` and `instructions`."""
