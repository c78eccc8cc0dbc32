"""Tools that answer a question about the book, and raise no findings of their own."""
