"""Families of trouble, each written once for payments and journals."""
