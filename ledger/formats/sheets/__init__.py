"""Workbooks: each sheet as the grid that its author sees."""
