"""The staff site: a term's marking and settling, in a browser."""
