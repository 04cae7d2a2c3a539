"""What a reader is given, and what it gives back."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from snipbench.errors import InputError
from snipbench.records.base import Row
from snipbench.records.files import detect_encoding, unreadable

_HEAD_BYTES = 1 << 16
_LICENCE = re.compile(r"licen[sc]e(-[\w-]+)?(\.txt|\.rst)?", re.IGNORECASE)


class Dropped(Row):
    """An input row that goes no further."""

    reason: str
    detail: str = ""


@dataclass(frozen=True)
class Source:
    """One file to read."""

    path: Path
    name: str
    """Its POSIX path within the sources folder."""
    tags: frozenset[str] = frozenset()
    """A question needs one of these."""
    notes: Counter[str] = field(default_factory=Counter)
    """Where a reader counts what is neither kept nor dropped."""

    @cached_property
    def head(self) -> bytes:
        """The first bytes, which tell the format."""
        try:
            with self.path.open("rb") as stream:
                return stream.read(_HEAD_BYTES)
        except OSError as error:
            raise unreadable(self.path, error) from None

    @cached_property
    def opening(self) -> str:
        """The head as text, from its first visible character."""
        return self.head.decode(detect_encoding(self.head), errors="replace").lstrip()


def find_files(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """The files to read, in an order that no file system changes. Follows links, except round a loop."""
    if folder.resolve() in above:
        return
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise unreadable(folder, error) from None
    for path in paths:
        if path.name.startswith("."):
            continue
        if path.is_dir():
            yield from find_files(path, (*above, folder.resolve()))
        elif path.suffix.lower() in (".md", ".dvc") or _LICENCE.fullmatch(path.name):
            continue
        elif path.is_file():
            yield path
        else:
            raise InputError(path, "is a broken link or not a plain file", fix="Mend or remove it.")
