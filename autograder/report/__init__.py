"""Turns results into files and pages."""
