"""Finds intents that are at odds with their code's names or literals."""

import ast
import re
from collections.abc import Iterator

from snipbench.records.intents import code_spans
from snipbench.records.syntax import parse
from snipbench.records.tasks import Task

# Calls whose text arguments are the way of solving, which an intent rightly leaves out.
_METHOD_CALLS = frozenset(
    """compile match search fullmatch findall finditer sub subn split extract contains open encode decode
    strftime strptime format pack unpack astype dtype agg aggregate transform apply BeautifulSoup getattr
    hasattr float normalize execute query resample input einsum attrgetter methodcaller __import__ str
    bytes bytearray array view maketrans translate glob select xpath find_all findAll setlocale""".split()
)


def flags(task: Task) -> list[str]:
    """Each flag is `kind: what`."""
    tree = parse(task.program())
    found = [f"name_not_in_code: {name}" for name in _names_lacking(task, tree)]
    found += [f"literal_not_in_intent: {text!r}" for text in _literals_unstated(task, tree)]
    return list(dict.fromkeys(found))


def _names_lacking(task: Task, tree: ast.AST) -> Iterator[str]:
    """A backticked name that the code lacks, while the code takes an argument that the intent lacks.

    Either alone is harmless: intents name their results, and `my_list` explains itself.
    """
    code = "\n".join([*task.imports, task.program()]).lower()
    function = next(node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    unnamed = [each.arg for each in function.args.args if not _has_word(task.intent, each.arg)]
    names = [span.text.strip("` ") for span in code_spans(task.intent) if span.kind == "name"]
    lacking = [name for name in names if name.isidentifier() and not _has_word(code, name)]
    # One of each is the same thing under two names.
    if len(unnamed) > 1:
        yield from lacking


def _literals_unstated(task: Task, tree: ast.AST) -> Iterator[str | int | float]:
    """Words and large numbers that the result depends on, and that no solver could guess."""
    known = (task.intent + task.prompt + task.suffix).lower()
    for value in _data_literals(tree):
        if isinstance(value, str):
            words = re.findall(r"[^\W\d_]+", re.sub(r"\{[^}]*\}|%[-.\d]*[a-z]|\\.", " ", value).lower())
            if any(word not in known for word in words):
                yield value
        elif abs(value) > 2 and value not in _CUSTOMARY and not _states_number(known, value):
            yield value


_CUSTOMARY = {8, 10, 12, 16, 24, 60, 100, 127, 128, 180, 255, 256, 360, 365, 1000, 1024, 3600, 86400, 10**6}
_NUMBER_WORDS = {
    3: "three third tres tercer три трет трех трёх 三 cube odd",
    4: "four cuatro cuart четыр четв 四",
    5: "five fifth cinco quint пят 五",
    6: "six seis sext шест 六",
    7: "seven week siete semana сем недел 七 週",
    9: "nine nueve девят 九",
}


def _states_number(text: str, value: float) -> bool:
    """Off by one too, since code counts from 0 and ranges exclude their end."""
    stated = {float(number) for number in re.findall(r"\d+(?:\.\d+)?", text.replace(",", " "))}
    stated |= {number for number, words in _NUMBER_WORDS.items() if any(w in text for w in words.split())}
    return any(abs(abs(value) - number) <= 1 for number in stated)


def _data_literals(node: ast.AST) -> Iterator[str | int | float]:
    if isinstance(node, ast.Constant):
        if isinstance(node.value, str | int | float):
            yield node.value
    elif isinstance(node, ast.Call):
        yield from _data_literals(node.func)
        name = node.func.attr if isinstance(node.func, ast.Attribute) else getattr(node.func, "id", "")
        for argument in node.args:
            if name not in _METHOD_CALLS or not isinstance(argument, ast.Constant):
                yield from _data_literals(argument)
        # A keyword's text is an option, such as how="all".
        for keyword in node.keywords:
            if not isinstance(keyword.value, ast.Constant):
                yield from _data_literals(keyword.value)
    elif isinstance(node, ast.FormattedValue):
        yield from _data_literals(node.value)
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from _data_literals(child)


def _has_word(text: str, word: str) -> bool:
    return bool(re.search(rf"(?<![a-z0-9_]){re.escape(word.lower())}(?![a-z0-9_])", text.lower()))
