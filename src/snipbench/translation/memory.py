"""The translation memory: the rows of `annotation/translations/*.jsonl`."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator

from snipbench.pipeline.params import LanguageCode
from snipbench.records.base import Record
from snipbench.records.files import read_jsonl
from snipbench.records.translations import Translation

_TRUST = {"person": 0, "model": 1, "engine": 2}


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it should not be blank")
    return text


Text = Annotated[str, AfterValidator(_not_blank)]


class Entry(Record):
    """One line of a memory file."""

    format: Literal[1]
    from_language: LanguageCode
    from_text: Text
    """The exact intent, so that an edit to it leaves this entry unused."""
    language: LanguageCode
    text: Text
    by: Literal["person", "model", "engine"]
    source: Text
    """The name of the reviewer, model or engine."""


class Memory:
    def __init__(self, entries: Iterable[Entry]):
        self._translations: dict[tuple[str, str, str], list[Translation]] = defaultdict(list)
        for entry in entries:
            translation = Translation(text=entry.text, by=entry.by, source=entry.source)
            self._translations[entry.from_language, entry.from_text, entry.language].insert(0, translation)

    def find(self, from_language: str, from_text: str, language: str) -> list[Translation]:
        """The most trusted first. Among equals the last written leads, so an added line is a correction."""
        found = self._translations.get((from_language, from_text, language), [])
        return sorted(found, key=lambda translation: _TRUST[translation.by])


def read_memory(folder: Path) -> Memory:
    """A workspace without the folder has an empty memory."""
    return Memory(entry for path in sorted(folder.glob("*.jsonl")) for entry in read_jsonl(path, Entry))
