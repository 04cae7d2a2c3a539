"""Reads a model's samples."""

from collections.abc import Container, Iterator
from pathlib import Path
from typing import NamedTuple

from snipbench.errors import InputError
from snipbench.records.files import read_json_lines

_SHAPE = 'Write each line as {"task_id": "...", "completion": "..."}.'


class Sample(NamedTuple):
    line: int
    task_id: str
    completion: str


def read_samples(path: Path, known: Container[str]) -> Iterator[Sample]:
    if path.exists() and not path.is_file():
        # A pipe would be empty on the second reading.
        raise InputError(path, "is not a plain file", fix="Save the samples in a JSONL file, and give that.")
    for line, row in read_json_lines(path):
        place = f"line {line}"
        if not isinstance(row, dict):
            raise InputError(path, "this is not a JSON object", place=place, fix=_SHAPE)
        for key in "task_id", "completion":
            if not isinstance(row.get(key), str):
                raise InputError(
                    path, f"`{key}` is {'not text' if key in row else 'missing'}", place=place, fix=_SHAPE
                )
        if row["task_id"] not in known:
            cause = f"the release has no task {row['task_id'][:80]!r}"
            raise InputError(path, cause, place=place, fix="Use the `id` of a row in its tasks.jsonl.")
        yield Sample(line, row["task_id"], row["completion"])
