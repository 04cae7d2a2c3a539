"""The extract stage: from a thread to an intent and the snippets that answer it."""

from snipbench.mining.extract.threads import extract

__all__ = ["extract"]
