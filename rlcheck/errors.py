"""Whose fault a failure is."""


class StaffFault(Exception):
    """The kit or the assignment is broken. This must never pass as a student's zero."""


class Stopped(Exception):
    """The student's code broke a limit or ended its process. The text is shown to them."""
