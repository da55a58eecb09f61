"""Scripts and notebooks as plain Python text."""
