"""Opens plain, gzip and 7z files as streams. Nothing is unpacked to disk."""

import gzip
import io
import os
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any, cast

from snipbench.errors import InputError
from snipbench.records.files import unreadable

_GZIP, _SEVEN_ZIP = b"\x1f\x8b", b"7z\xbc\xaf\x27\x1c"
_FIX = "Fetch it again, or put its unpacked content in its place."
_UNPACKED_AT_ONCE = 32 << 20


def members(path: Path) -> list[str] | None:
    """The files in a 7z archive. None for any other file."""
    with open_bytes(path, unpack=False) as raw:
        if raw.read(len(_SEVEN_ZIP)) != _SEVEN_ZIP:
            return None
        try:
            with _archive(raw) as archive:
                return sorted(entry.filename for entry in archive.list() if not entry.is_directory)
        except Exception as error:
            raise _damaged_archive(
                path, error, f"its index, which ends at byte {path.stat().st_size}"
            ) from None


@contextmanager
def open_bytes(path: Path, member: str | None = None, *, unpack: bool = True) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as raw:
            if member is not None:
                with io.BufferedReader(_Member(path, raw, member)) as stream:
                    yield stream
            elif unpack and raw.peek(2).startswith(_GZIP):
                with _gunzipped(path, raw) as unpacked:
                    yield unpacked
            else:
                yield raw
    except OSError as error:
        raise unreadable(path, error) from None


@contextmanager
def _gunzipped(path: Path, raw: IO[bytes]) -> Iterator[IO[bytes]]:
    try:
        with gzip.GzipFile(fileobj=raw) as stream:
            yield cast(IO[bytes], stream)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        cause = f"this gzip file is {'cut short' if isinstance(error, EOFError) else f'damaged ({error})'}"
        raise InputError(path, cause, place=f"byte {raw.tell()}", fix=_FIX) from None


def _archive(raw: IO[bytes]) -> Any:
    import py7zr.py7zr

    # It has no option for this, and holds several copies of each 128 MB that it unpacks at once.
    vars(py7zr.py7zr)["get_memory_limit"] = lambda: _UNPACKED_AT_ONCE
    raw.seek(0)
    return py7zr.SevenZipFile(raw)


def _damaged_archive(path: Path, error: Exception, place: str) -> InputError:
    """py7zr lets through whatever its parser and its codecs raise."""
    locked = type(error).__name__ == "PasswordRequired"
    cause = "needs a password" if locked else f"is cut short or damaged ({type(error).__name__})"
    return InputError(path, f"this 7z file {cause}", place=place, fix=_FIX)


class _Member(io.RawIOBase):
    """One file of an archive. py7zr can only push bytes, so a thread pushes them into a pipe."""

    def __init__(self, path: Path, raw: IO[bytes], member: str):
        self._path, self._member, self._given = path, member, 0
        self._error: Exception | None = None
        self._pipe, inlet = os.pipe()
        self._thread = threading.Thread(target=self._unpack, args=(raw, inlet), daemon=True)
        self._thread.start()

    def _unpack(self, raw: IO[bytes], inlet: int) -> None:
        with suppress(BrokenPipeError), open(inlet, "wb") as pipe:
            sink = SimpleNamespace(
                write=pipe.write, flush=pipe.flush, seek=lambda *_: 0, close=lambda: None, size=lambda: 0
            )
            try:
                with _archive(raw) as archive:
                    archive.extract(targets=[self._member], factory=SimpleNamespace(create=lambda _: sink))
            except Exception as error:
                self._error = error

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = os.readv(self._pipe, [buffer])
        self._given += size
        if not size and self._error:
            raise _damaged_archive(self._path, self._error, f"byte {self._given} of {self._member}")
        return size

    def close(self) -> None:
        if not self.closed:
            super().close()
            os.close(self._pipe)
            self._thread.join()
