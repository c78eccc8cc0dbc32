"""The classifier behind `scams`, and its training."""
