"""The parts of an intent that are code, and so must survive any rewording or translation."""

import re
from collections import Counter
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

_NUMBER_SUFFIX = re.compile(r"(?<=[0-9])(?:st|nd|rd|th|[dD])(?![A-Za-z0-9_])")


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


def lost_spans(intent: str, translation: str, *, each_mention: bool = False) -> list[str]:
    """The intent's names, literals and numbers that `translation` lacks. "3rd" and "2D" keep theirs."""
    kept = Counter(span.text for span in code_spans(translation))
    plain = code_spans(_NUMBER_SUFFIX.sub(" ", translation))
    kept |= Counter(span.text for span in plain if span.kind == "number")
    needed = Counter(span.text for span in code_spans(intent))
    return [text for text, count in needed.items() if kept[text] < (count if each_mention else 1)]
