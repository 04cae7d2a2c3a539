"""What all records share."""

import hashlib
import json
from typing import Any

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Origin(Record):
    """Where a row came from."""

    dataset: str
    """`odex`, `conala`, `mconala`, `stackoverflow`, or `sample` for the invented threads."""
    site: str
    """The site's API name, such as `es.stackoverflow`."""
    question_id: int | None
    answer_id: int | None = None
    file: str | None = None
    """The source file, relative to `dataset/sources`."""
    line: int | None = None
    """For imported rows: the line of a JSONL file or the position in a JSON list, from 1."""


class Row(Record):
    """One input row on its way through the stages. It keeps its id from collect to release."""

    id: str
    origin: Origin


class Rejection(Row):
    stage: str
    reason: str
    detail: str = ""


def digest(*parts: Any) -> str:
    """A hash of records and JSON values that is the same in every process."""
    text = json.dumps(parts, sort_keys=True, default=lambda record: record.model_dump(mode="json"))
    return hashlib.sha256(text.encode()).hexdigest()
