"""What is usual in this book, worked out once for all checks."""
