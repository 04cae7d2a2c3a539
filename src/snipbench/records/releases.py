"""A release's manifest, and reading a release back."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from snipbench.errors import InputError
from snipbench.records.base import Record
from snipbench.records.files import parse_json, read_json, read_jsonl, read_text, unreadable
from snipbench.records.libraries import Catalog, read_catalog
from snipbench.records.tasks import Task

FORMAT = 1


class Manifest(Record):
    format: Literal[1]
    name: str
    id: str
    """A hash of the tasks and their environments: equal ids mean the same benchmark."""
    counts: dict[str, dict[str, int]]
    files: dict[str, str]
    """The SHA-256 of every other file."""


@dataclass(frozen=True)
class Release:
    manifest: Manifest
    catalog: Catalog
    tasks: dict[str, Task]

    @property
    def name(self) -> str:
        return f"{self.manifest.name} {self.manifest.id}"


def file_hash(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise unreadable(path, error) from None


def changed_files(folder: Path, manifest: Manifest) -> list[str]:
    return [
        name
        for name, recorded in manifest.files.items()
        if not (folder / name).is_file() or file_hash(folder / name) != recorded
    ]


def read_release(folder: Path) -> Release:
    path = folder / "manifest.json"
    if not path.is_file():
        fix = "Give a release folder, such as dataset/release after `snipbench build`."
        raise InputError(folder, "is not a release, for it has no manifest.json", fix=fix)
    raw = parse_json(read_text(path), path)
    if isinstance(raw, dict) and isinstance(raw.get("format"), int) and raw["format"] > FORMAT:
        raise InputError(path, f"the release has format {raw['format']}", fix="Upgrade snipbench.")
    manifest, catalog = read_json(path, Manifest), read_catalog(folder)
    tasks = {task.id: task for task in read_jsonl(folder / "tasks.jsonl", Task)}
    for task in tasks.values():
        if task.environment not in catalog.environments:
            cause = f"lacks `{task.environment}`, which task {task.id} runs in"
            raise InputError(folder / "environments", cause, fix="Copy the whole release folder.")
    return Release(manifest, catalog, tasks)
