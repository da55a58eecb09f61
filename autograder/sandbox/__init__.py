"""Runs students' code where it can see no answer, change no grade and stop no grader."""

from autograder.sandbox.kinds import Confinement, can_confine
from autograder.sandbox.sandbox import Sandbox

__all__ = ["Confinement", "Sandbox", "can_confine"]
