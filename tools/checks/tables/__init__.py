"""Checks that compare the population with the reference tables."""
