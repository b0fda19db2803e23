"""A file for each rule book, and house rules."""
