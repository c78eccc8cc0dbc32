"""A group's book, and each of its entities as a book of its own."""
