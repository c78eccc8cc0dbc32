"""Fit the weights of every scorecard, on real outcomes and planted schemes."""
