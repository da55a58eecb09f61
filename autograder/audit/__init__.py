"""Proves that the tests of an assignment are fair and sharp."""
