"""Work from Canvas, and grades and feedback to it, through its API."""
