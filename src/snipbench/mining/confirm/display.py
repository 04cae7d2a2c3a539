"""Spells a call's result as a post would, and finds it in a post's text."""

import re
from typing import Any

from snipbench.execution.worker.compare import kind_of
from snipbench.records.tasks import Value

_NOISE = re.compile(r"""\b[ub](?=['"])|\.0\b|[\s'"`,]""")
_ARRAY = re.compile(r"(?:np\.|numpy\.)?array\((\[[^()]*\])\)")
_BRACKETS = str.maketrans("(){}", "[][]")


def spell(value: Value) -> str:
    """Python source for an encoded value, or near it."""
    if isinstance(value, list):
        return f"[{_listed(value)}]"
    if not isinstance(value, dict):
        return repr(value)
    content: Any = value.get("items", value.get("value"))
    match kind_of(value):
        case "tuple":
            return f"({_listed(content)}{',' * (len(content) == 1)})"
        case "set":
            return f"{{{_listed(content)}}}" if content else "set()"
        case "dict":
            return "{" + ", ".join(f"{spell(key)}: {spell(item)}" for key, item in content) + "}"
        case "iterator":
            return spell(content)
        case "bytes":
            return repr(content.encode("latin-1"))
        case "int":
            return str(int(content, 16))
        case "array":
            return f"np.array({spell(content)})"
        case "series" | "frame" as kind:
            labels = [("columns", value.get("columns")), ("index", value["labels"])]
            options = "".join(f", {name}={spell(given)}" for name, given in labels if given is not None)
            return f"pd.{'Series' if kind == 'series' else 'DataFrame'}({spell(content)}{options})"
        case kind:
            return f"{kind}({spell(content)})"


def _listed(values: list[Value]) -> str:
    return ", ".join(map(spell, values))


def bare(text: str) -> str:
    """Without what posts write in many ways: spacing, quotes, commas and the kind of bracket."""
    return _NOISE.sub("", _ARRAY.sub(r"\1", text).replace("\\n", "")).translate(_BRACKETS)


def is_shown(result: str, arguments: list[str], text: str) -> bool:
    """Whether `text`, already bare, has the result other than as a part of the input."""
    wanted = bare(result)
    # A shorter one turns up by chance.
    if len(wanted) < 4 or wanted in ("True", "False", "None"):
        return False
    for argument in sorted(map(bare, arguments), key=len, reverse=True):
        if wanted in argument:
            text = text.replace(argument, " ")
    return wanted in text
