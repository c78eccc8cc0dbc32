"""Checks of purchase cards and expense claims."""
