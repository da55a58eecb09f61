"""Grading a whole class: from a download to the gradebook."""
