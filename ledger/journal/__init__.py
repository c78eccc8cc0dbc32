"""Stage 5: postings become entries, with sides and accounts."""
