"""Errors that the command line reports in one plain message."""

STAFF_FAULT_STATUS = 3  # the exit status after a `StaffFault`


class InputError(Exception):
    """Something that the instructor gave is wrong. The text names it and says how to mend it."""
