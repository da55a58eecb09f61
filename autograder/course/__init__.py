"""A course on disk: its settings, assignments, solutions and known mistakes."""
