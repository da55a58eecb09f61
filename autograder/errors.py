"""Errors that the command line reports in one plain message."""


class InputError(Exception):
    """Something that the instructor gave is wrong. The text names it and says how to mend it."""
