"""Invented source files, and a way to read them."""

import csv
import io
import json
from collections import Counter
from xml.sax.saxutils import quoteattr

from snipbench.sources.folder import read_folder


def question(number, **changes):
    row = {
        "Id": number,
        "PostTypeId": 1,
        "Title": "How to sort a list",
        "Body": "<p>q</p>",
        "Tags": "<python>",
    }
    return row | changes


def answer(number, parent, **changes):
    return {"Id": number, "PostTypeId": 2, "ParentId": parent, "Body": "<code>sorted(x)</code>"} | changes


def posts(*rows, root=""):
    def element(row):
        pairs = (f"{key}={quoteattr(str(value))}" for key, value in row.items() if value is not None)
        return f"<row {' '.join(pairs)} />\n"

    return f'<?xml version="1.0" encoding="utf-8"?>\n<posts {root}>\n{"".join(map(element, rows))}</posts>\n'


def odex(**changes):
    return {
        "task_id": 7,
        "intent": "halve each of the numbers in `xs`",
        "prompt": "def f_7(xs):\n\treturn ",
        "canonical_solution": "[x / 2 for x in xs]",
        "suffix": "",
        "entry_point": "f_7",
        "test_start": "\ndef check(candidate):",
        "test": ["\n    assert candidate([2]) == [1]\n"],
    } | changes


def pair(**changes):
    row = {
        "intent": "How to halve?",
        "rewritten_intent": "halve the `x`",
        "snippet": "x / 2",
        "question_id": 7,
    }
    return row | changes


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def collect(folder, files, notes=None):
    write(folder, files)
    return list(read_folder(folder, ["python"], Counter() if notes is None else notes))


def table(*rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()
