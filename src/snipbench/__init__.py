"""Turns StackOverflow posts into an execution-based benchmark, and scores models on it."""

from snipbench.errors import SnipbenchError

__all__ = ["SnipbenchError"]
