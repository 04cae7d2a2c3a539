"""Reviewers' decisions: append-only JSONL in annotation/decisions, one file per reviewer."""

from collections import defaultdict
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field, StringConstraints, TypeAdapter

from snipbench.records.base import Record, digest
from snipbench.records.files import read_jsonl
from snipbench.records.tasks import Input, Task

# A stray space would make one reviewer count as two.
_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class _Decision(Record):
    format: Literal[1]
    task: _Name
    reviewer: _Name
    by: Literal["person", "model"]
    time: AwareDatetime
    note: str = ""


class Ruling(_Decision):
    action: Literal["accept", "reject"]
    content: str
    """`content_hash` of the task as the reviewer saw it."""


class Edit(_Decision):
    """Replaces the fields that it gives."""

    action: Literal["edit"]
    intent: str | None = None
    imports: list[str] | None = None
    prompt: str | None = None
    canonical_solution: str | None = None
    suffix: str | None = None


class AddedCase(_Decision):
    """An input. What the reference does with it becomes the expected observation."""

    action: Literal["add_case"]
    input: Input


Decision = Ruling | Edit | AddedCase
_DECISION: TypeAdapter[Decision] = TypeAdapter(Annotated[Decision, Field(discriminator="action")])


def content_hash(task: Task) -> str:
    """What a ruling is tied to. New cases need no new look; a new intent, signature or solution does."""
    return digest(task.intent, task.prompt, task.canonical_solution, task.suffix)[:16]


def read_decisions(folder: Path) -> dict[str, list[Decision]]:
    """By task id, oldest first."""
    decisions = [found for path in sorted(folder.glob("*.jsonl")) for found in read_jsonl(path, _DECISION)]
    by_task = defaultdict(list)
    for decision in sorted(decisions, key=lambda decision: decision.time):
        by_task[decision.task].append(decision)
    return dict(by_task)
