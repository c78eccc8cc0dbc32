"""Test what a model says against what it was shown."""
