"""Say which table a grid is, and which column holds each of its fields."""
