"""One finding's investigation, from the first question to the verdict."""
