"""Reads every file of a sources folder."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from snipbench.errors import InputError
from snipbench.records.base import Row
from snipbench.sources.formats import read_source
from snipbench.sources.identity import with_unique_ids
from snipbench.sources.source import Source, find_files


def read_folder(folder: Path, tags: Iterable[str], notes: Counter[str]) -> Iterator[Row]:
    """A Thread, Pair, Task or Dropped for each input row, each with an id of its own."""
    wanted = frozenset(tag.lower() for tag in tags)
    paths = list(find_files(folder)) if folder.exists() else []
    sources = (Source(path, path.relative_to(folder).as_posix(), wanted, notes) for path in paths)
    rows = with_unique_ids(chain.from_iterable(map(read_source, sources)))
    first = next(rows, None)
    if first is None:
        fix = "Put a dump's Posts.xml, or an ODEX, CoNaLa or MCoNaLa file, in this folder."
        raise InputError(folder, "holds no questions, pairs or tasks", fix=fix)
    yield first
    yield from rows
