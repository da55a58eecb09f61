"""Reads what students and learning management systems hand over."""
