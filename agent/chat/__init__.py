"""The chat graph: questions about a book, answered with the audit's tools and verification."""
