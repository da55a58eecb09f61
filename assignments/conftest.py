"""For staff: `pytest assignments/NAME` runs its tests against the model solution.

The grader never loads this file, and students do not receive it.
"""

from autograder.scaffold.pytest_plugin import pytest_pycollect_makemodule

__all__ = ["pytest_pycollect_makemodule"]
