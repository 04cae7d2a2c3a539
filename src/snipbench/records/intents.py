"""The parts of an intent that are code, and so must survive any rewording or translation."""

import re
from typing import Literal, NamedTuple, cast

SpanKind = Literal["name", "literal", "number"]

# The guards are ASCII, not \w, because Japanese puts no space around a span.
_SPAN = re.compile(
    r"""
      (?P<name> ``[^`]+`` | `[^`]+` )
    | (?<![A-Za-z0-9]) (?P<literal> '[^'`\n]*' | "[^"`\n]*" ) (?![A-Za-z0-9])
    | (?<![A-Za-z0-9_]) (?P<number> -?[0-9]+ (?:\.[0-9]+)* (?:[eE][-+]?[0-9]+)? ) (?!\.?[0-9]|[A-Za-z_])
    """,
    re.VERBOSE,
)


class Span(NamedTuple):
    kind: SpanKind
    """`name` is whatever stands in backticks, and `literal` a quoted text."""
    text: str
    """As the intent has it, with its backticks or quotes."""
    start: int


def code_spans(intent: str) -> list[Span]:
    """The backticked names, quoted literals and numbers of `intent`, in order. They never overlap."""
    return [
        Span(cast(SpanKind, found.lastgroup), found[0], found.start()) for found in _SPAN.finditer(intent)
    ]


def backticked(intent: str) -> set[str]:
    """What `intent` has in backticks, without them."""
    return {span.text.strip("`") for span in code_spans(intent) if span.kind == "name"}
