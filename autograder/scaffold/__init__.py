"""Starts a course or an assignment, for an instructor to edit."""
