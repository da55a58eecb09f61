"""Turns replies into marks and feedback."""
