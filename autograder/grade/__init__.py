"""Runs the tests on a submission and records the result."""
