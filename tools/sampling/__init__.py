"""Audit sampling to ISA 530: how many items, which ones, and what their errors imply."""
