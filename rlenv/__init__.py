"""Environments and tools for tabular reinforcement learning."""

from rlenv.episode import Episode

__all__ = ["Episode"]
