"""Chooses a file's reader by its content. A new format is one module, listed in `READERS`."""

from collections.abc import Iterator
from typing import Protocol

from snipbench.errors import InputError
from snipbench.records.base import Row
from snipbench.sources import conala, dump, odex
from snipbench.sources.source import Source


class Reader(Protocol):
    NAME: str
    """The format, as an error message lists it."""

    def recognises(self, source: Source) -> bool: ...

    def read(self, source: Source) -> Iterator[Row]:
        """A Thread, Pair, Task or Dropped for each input row. Ids need not be unique. Shows progress."""


READERS: tuple[Reader, ...] = (dump, odex, conala)

_PACKED = {b"7z\xbc\xaf": "7z", b"\x1f\x8b": "gzip", b"PK\x03\x04": "zip", b"\xfd7zXZ": "xz", b"BZh": "bzip2"}


def read_source(source: Source) -> Iterator[Row]:
    if not source.opening:
        raise InputError(source.path, "is empty", fix="Remove it, or fetch it again.")
    for reader in READERS:
        if reader.recognises(source):
            return reader.read(source)
    for magic, kind in _PACKED.items():
        if source.head.startswith(magic):
            raise InputError(source.path, f"is a {kind} file", fix="Put its unpacked content in its place.")
    known = "; ".join(reader.NAME for reader in READERS)
    cause = f"is in no known format (it starts with {source.opening[:50]!r})"
    raise InputError(source.path, cause, fix=f"Remove it from the sources, or give one of: {known}.")
