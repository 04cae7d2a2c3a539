"""Plain-looking text that matches a regular expression."""

from __future__ import annotations

import re
import string
import warnings
from typing import Any

from snipbench.authoring.variety.domain import Dice

_PLAIN = string.ascii_lowercase + string.digits + " " + string.ascii_uppercase + ".,-_:!^"
_CATEGORIES = {
    "DIGIT": string.digits,
    "NOT_DIGIT": string.ascii_lowercase,
    "SPACE": "    \t",
    "NOT_SPACE": string.ascii_lowercase + string.digits,
    "WORD": string.ascii_lowercase * 2 + string.ascii_uppercase + string.digits,
    "NOT_WORD": " ,.!-?",
}


def parse_pattern(pattern: str) -> Any:
    """The parsed pattern, or None if it is not one."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            # The parser is private, and was renamed in Python 3.11.
            return (getattr(re, "_parser", None) or vars(re)["sre_parse"]).parse(pattern)
        except (re.error, RecursionError, OverflowError):
            return None


def matching_text(pattern: str, dice: Dice) -> str:
    parsed = parse_pattern(pattern)
    return "" if parsed is None else _Writer(dice).sequence(parsed)[:120]


class _Writer:
    def __init__(self, dice: Dice):
        self.dice = dice
        self.groups: dict[int, str] = {}

    def sequence(self, nodes: Any) -> str:
        return "".join(self.node(str(operation), argument) for operation, argument in nodes)[:500]

    def node(self, operation: str, argument: Any) -> str:
        if operation == "LITERAL":
            return chr(argument)
        if operation in ("ANY", "NOT_LITERAL"):
            return self.dice.pick([c for c in string.ascii_lowercase if ord(c) != argument])
        if operation == "IN":
            return self.one_of(argument)
        if operation == "BRANCH":
            return self.sequence(self.dice.pick(argument[1]))
        if operation == "SUBPATTERN":
            self.groups[argument[0]] = self.sequence(argument[-1])
            return self.groups[argument[0]]
        if operation == "GROUPREF":
            return self.groups.get(argument, "")
        if operation.endswith("_REPEAT"):
            low, high, body = argument
            if low == 0 and high > 1 and not self.dice.chance(0.1):
                low = 1
            count = self.dice.between(min(low, 64), min(high, low + 2, 64))
            return "".join(self.sequence(body) for _ in range(count))
        # What a look-ahead or look-behind wants is simply written in its place.
        return self.sequence(argument[1]) if operation == "ASSERT" else ""

    def one_of(self, members: Any) -> str:
        choices = []
        for operation, argument in members:
            if str(operation) == "LITERAL":
                choices.append(chr(argument))
            elif str(operation) == "RANGE":
                span = map(chr, range(argument[0], min(argument[1], argument[0] + 127) + 1))
                choices.append("".join(filter(str.isprintable, span)) or " ")
            elif str(operation) == "CATEGORY":
                choices.append(_CATEGORIES.get(str(argument).removeprefix("CATEGORY_"), "a"))
        if str(members[0][0]) == "NEGATE":
            excluded = "".join(choices) + "_^" * (_CATEGORIES["WORD"] in choices)
            allowed = [c for c in _PLAIN if c not in excluded] or ["é"]
            return self.dice.pick(allowed[:20] if len(allowed) > 40 else allowed)
        return self.dice.pick(self.dice.pick(choices))
