"""Lays out, reads and empties scratch folders."""

from __future__ import annotations

import os

_MAX_FILES, _MAX_BYTES = 200, 100_000


def empty(folder: str) -> None:
    """Removes what is in `folder`, however deep it is nested and whatever its permissions."""
    moved = 0
    while names := os.listdir(folder):
        for name in names:
            path = os.path.join(folder, name)
            if os.path.islink(path) or not os.path.isdir(path):
                os.unlink(path)
                continue
            os.chmod(path, 0o700)
            for entry in list(os.scandir(path)):
                if entry.is_dir(follow_symlinks=False):
                    # Lifting subfolders to the top keeps paths short and needs no recursion.
                    os.chmod(entry.path, 0o700)
                    while os.path.lexists(lifted := os.path.join(folder, f".{moved}")):
                        moved += 1
                    os.rename(entry.path, lifted)
                else:
                    os.unlink(entry.path)
            os.rmdir(path)


def remove(folder: str) -> None:
    if os.path.isdir(folder):
        empty(folder)
        os.rmdir(folder)


def lay_out(folder: str, files: dict[str, str]) -> None:
    for name, text in files.items():
        path = os.path.join(folder, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        if not name.endswith("/"):
            with open(path, "w", encoding="utf-8", newline="") as stream:
                stream.write(text)


def snapshot(folder: str, prefix: str = "") -> dict[str, str | bytes]:
    """The files below `folder`, as text where they are UTF-8. A folder is its path with a `/`."""
    found: dict[str, str | bytes] = {}
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name)[:_MAX_FILES]:
        if entry.is_dir(follow_symlinks=False):
            found[f"{prefix}{entry.name}/"] = ""
            found.update(snapshot(entry.path, f"{prefix}{entry.name}/"))
        elif entry.is_file():
            with open(entry.path, "rb") as stream:
                content = stream.read(_MAX_BYTES)
            try:
                found[prefix + entry.name] = content.decode()
            except UnicodeDecodeError:
                found[prefix + entry.name] = content
    return found
