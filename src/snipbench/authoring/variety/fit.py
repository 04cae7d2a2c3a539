"""Whether values that a tool made up stay inside the domain that the examples imply."""

from __future__ import annotations

import math
import re
from typing import Any

from snipbench.authoring.variety.domain import Domain


def arguments_fit(values: list[Any], examples: list[list[Any]], domain: Domain) -> bool:
    if not all(_fits(value, [row[n] for row in examples], domain, depth=0) for n, value in enumerate(values)):
        return False
    sized = [n for n, value in enumerate(values) if isinstance(value, (list, tuple))]
    tied = [(a, b) for a in sized for b in sized if all(_size(row[a]) == _size(row[b]) for row in examples)]
    return not domain.paired or all(len(values[a]) == len(values[b]) for a, b in tied)


def _size(value: Any) -> int:
    return len(value) if hasattr(value, "__len__") else -1


def _fits(value: Any, examples: list[Any], domain: Domain, depth: int) -> bool:
    alike = [example for example in examples if type(example) is type(value)]
    if not alike or value in alike or type(value) is bool:
        return bool(alike)
    if isinstance(value, (int, float)):
        return _number_fits(value, alike, domain, depth)
    if isinstance(value, str):
        return _text_fits(value, alike, domain)
    if isinstance(value, dict):
        keys, items = (
            [key for each in alike for key in each],
            [item for each in alike for item in each.values()],
        )
        if any(key in domain.keys for key in keys):
            return set(value) == set(alike[0]) and all(
                _fits(value[k], [alike[0][k]], domain, depth + 1) for k in value
            )
        parts = [(key, keys) for key in value] + [(item, items) for item in value.values()]
        return len(value) > 1 and all(_fits(part, pool, domain, depth + 1) for part, pool in parts)
    if not isinstance(value, (list, tuple, set)) or len(value) < 2:
        return False
    if (
        (depth or isinstance(value, tuple))
        and len({len(each) for each in alike}) == 1
        and type(value) is not set
    ):
        columns = zip(value, zip(*alike))  # noqa: B905
        return len(value) == len(alike[0]) and all(
            _fits(cell, list(column), domain, depth + 1) for cell, column in columns
        )
    if domain.distinct and len(set(map(repr, value))) < len(value):
        return False
    pool = [item for each in alike for item in each]
    return not domain.keeps_order and all(_fits(item, pool, domain, depth + 1) for item in value)


def _number_fits(value: float, alike: list[float], domain: Domain, depth: int) -> bool:
    if not math.isfinite(value) or (domain.rounds and repr(value).endswith("5") and isinstance(value, float)):
        return False
    if depth and (domain.digits or (len(alike) > 3 and set(alike) == {0, 1})):
        return min(alike) <= value <= max(alike)
    # Far beyond the examples and the code's own numbers, a count or a code means nothing.
    if abs(value) > 20 * max(map(abs, [5, *alike, *domain.numbers])):
        return False
    may_be_negative = min(alike) < 0 or (domain.negatives if depth else domain.signed)
    return value > 0 or may_be_negative or (value == 0 and (depth > 0 or min(alike) == 0))


def _text_fits(value: str, alike: list[str], domain: Domain) -> bool:
    if value in domain.texts:
        return True
    # Only plain words can stand for plain words. Dates, paths and the like have a form that it cannot know.
    plain = re.compile(r"[A-Za-z]+(?: [A-Za-z]+)*")
    return all(plain.fullmatch(text) for text in [value, *alike]) and (len(value) == 1) == (
        len(alike[0]) == 1
    )
