"""What a reader is given, and what it gives back."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import IO

from snipbench.errors import InputError
from snipbench.records.base import Row
from snipbench.records.files import detect_encoding, unreadable
from snipbench.sources.packing import open_bytes

ROW_LIMIT = 8 << 20
"""For a row of XML, CSV or JSONL. The site limits a post to 30,000 characters."""

_HEAD_BYTES = 1 << 16
_LICENCE = re.compile(r"licen[sc]e(-[\w-]+)?(\.txt|\.rst)?", re.IGNORECASE)
_UNDECODED = re.compile("[\udc80-\udcff]")


class Dropped(Row):
    """An input row that goes no further."""

    reason: str
    detail: str = ""


@dataclass(frozen=True, eq=False)
class Source:
    """One file to read."""

    path: Path
    name: str
    """Its POSIX path within the sources folder, where an archive counts as a folder."""
    tags: frozenset[str] = frozenset()
    """A question needs one of these."""
    notes: Counter[str] = field(default_factory=Counter)
    """Where a reader counts what is neither kept nor dropped."""
    member: str | None = None
    """Its name in the archive, if `path` is one."""

    @property
    def shown(self) -> Path:
        """For messages."""
        return Path(f"{self.path}/{self.member}") if self.member else self.path

    def open(self) -> AbstractContextManager[IO[bytes]]:
        return open_bytes(self.path, self.member)

    @property
    def head(self) -> bytes:
        """The first bytes, unpacked, which tell the format."""
        return _head(self)

    @property
    def opening(self) -> str:
        """The head as text, from its first visible character."""
        return self.head.decode(detect_encoding(self.head), errors="replace").lstrip()

    def lines(self, *, limit: int = ROW_LIMIT, or_latin_1: bool = False) -> Iterator[tuple[int, str]]:
        """Numbered lines of UTF-8 or UTF-16 text, with any line ending."""
        number = 0
        with self.open() as raw:
            text = io.TextIOWrapper(raw, detect_encoding(self.head), errors="surrogateescape")
            try:
                for number, line in enumerate(iter(lambda: text.readline(limit + 1), ""), 1):
                    if len(line) > limit:
                        raise self.too_large(f"line {number}", limit=limit)
                    whole = line.isascii() or not _UNDECODED.search(line)
                    yield number, line if whole else self._as_latin_1(line, number, or_latin_1)
            except UnicodeError:
                cause, fix = "this is not whole UTF-16 text", "Replace a file cut short, or save it as UTF-8."
                raise InputError(self.shown, cause, place=f"after line {number}", fix=fix) from None

    def _as_latin_1(self, line: str, number: int, allowed: bool) -> str:
        if not allowed:
            fix = "Save the file as UTF-8, or replace a file cut short."
            raise InputError(self.shown, "this is not UTF-8 text", place=f"line {number}", fix=fix)
        return line.encode(errors="surrogateescape").decode("latin-1")

    def text(self, limit: int) -> str:
        whole = io.StringIO()
        for number, line in self.lines(limit=limit):
            if whole.tell() + len(line) > limit:
                raise self.too_large(f"line {number}", "file", limit)
            whole.write(line)
        return whole.getvalue()

    def too_large(self, place: str, what: str = "row", limit: int = ROW_LIMIT) -> InputError:
        fix = "Split it." if what == "file" else "Look for an unclosed quote, or remove or split the row."
        return InputError(
            self.shown, f"the {what} passes the limit of {limit >> 20} MiB", place=place, fix=fix
        )


# A folder may hold thousands of replies, so their heads cannot all stay in memory.
@lru_cache(maxsize=16)
def _head(source: Source) -> bytes:
    with source.open() as stream:
        return stream.read(_HEAD_BYTES)


def is_passed_over(name: str) -> bool:
    return name.startswith(".") or name.lower().endswith((".md", ".dvc")) or bool(_LICENCE.fullmatch(name))


def find_files(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """The files to read, in an order that no file system changes. Follows links, except round a loop."""
    if folder.resolve() in above:
        return
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise unreadable(folder, error) from None
    # Where a browser puts a saved page's scripts and images.
    assets = {f"{path.stem}_files" for path in paths if path.suffix.lower() in (".html", ".htm")}
    for path in paths:
        if path.is_dir():
            if not path.name.startswith(".") and path.name not in assets:
                yield from find_files(path, (*above, folder.resolve()))
        elif is_passed_over(path.name):
            continue
        elif path.is_file():
            yield path
        else:
            raise InputError(path, "is a broken link or not a plain file", fix="Mend or remove it.")
