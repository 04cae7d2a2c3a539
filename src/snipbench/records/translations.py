"""Translations of intents, as tasks carry them."""

from typing import Literal

from snipbench.records.base import Record, Row


class Translation(Record):
    text: str
    by: Literal["person", "model", "engine"]
    source: str
    """The name of the reviewer, model or engine."""


class FailedTranslation(Translation):
    problem: str
    """Why it is held back for review."""


class TaskTranslations(Row):
    translations: dict[str, Translation]
    failed: dict[str, FailedTranslation] = {}
    """By language, where no translation passed the checks."""
