"""A database on disk for what would not fit in memory."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from snipbench.errors import MachineError


@contextmanager
def scratch_database(schema: str) -> Iterator[sqlite3.Connection]:
    # With no name, SQLite unlinks the file at once, so not even a killed run leaves it behind.
    with closing(sqlite3.connect("")) as database:
        try:
            database.executescript(f"PRAGMA journal_mode = OFF; {schema}")
            yield database
        except sqlite3.OperationalError as error:
            fix = "Set TMPDIR to a folder with more room."
            raise MachineError(f"A temporary file cannot be written ({error}). {fix}") from None
