"""Checks of payments and cards, and what they share."""
