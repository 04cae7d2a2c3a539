"""Gives every row an id of its own, and drops rows that arrive twice."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import chain, count

from snipbench.pipeline.progress import track
from snipbench.records.base import Row, digest
from snipbench.sources.scratch import scratch_database
from snipbench.sources.source import Dropped

_SCHEMA = """
    CREATE TABLE taken (id TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE kept (content TEXT PRIMARY KEY, id TEXT, file TEXT) WITHOUT ROWID;
    CREATE TABLE dropped (row TEXT);
"""


def with_unique_ids(rows: Iterable[Row]) -> Iterator[Row]:
    """The kept rows, then the dropped ones, so that a drop never takes the id that a kept row wants."""
    with scratch_database(_SCHEMA) as database:
        for row in rows:
            settled = row if isinstance(row, Dropped) else _keep_once(database, row)
            if isinstance(settled, Dropped):
                database.execute("INSERT INTO dropped VALUES (?)", (json.dumps(settled.model_dump()),))
            else:
                yield settled
        for (text,) in track(database.execute("SELECT row FROM dropped ORDER BY rowid"), "collect drops"):
            yield _claim_id(database, Dropped.model_validate(json.loads(text)))


def _keep_once(database: sqlite3.Connection, row: Row) -> Row:
    content = digest(row.model_dump(exclude={"origin": {"file"}}))
    if first := database.execute("SELECT id, file FROM kept WHERE content = ?", (content,)).fetchone():
        detail = f"the same as {first[0]} in {json.loads(first[1])}"
        return Dropped(id=row.id, origin=row.origin, reason="duplicate_row", detail=detail)
    row = _claim_id(database, row)
    # As JSON, since SQLite refuses a file name that is not UTF-8.
    database.execute("INSERT INTO kept VALUES (?, ?, ?)", (content, row.id, json.dumps(row.origin.file)))
    return row


def _claim_id(database: sqlite3.Connection, row: Row) -> Row:
    def claim(name: str) -> bool:
        return database.execute("INSERT OR IGNORE INTO taken VALUES (?)", (name,)).rowcount == 1

    if claim(row.id):
        return row
    suffixed = f"{row.id}-{digest(row.origin.file)[:8]}"
    names = chain([suffixed], (f"{suffixed}-{number}" for number in count(2)))
    return row.model_copy(update={"id": next(filter(claim, names))})
