"""Makes function tasks of snippets, without running them."""

from snipbench.mining.wrap.task import wrap_pair

__all__ = ["wrap_pair"]
