"""Finds the cause of a failure, and tells the student. Nothing here can change a score."""
