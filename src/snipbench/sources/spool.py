"""Joins questions with their answers, which may come in any order and need not fit in memory."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from snipbench.records.base import Origin, Record, Row
from snipbench.records.posts import Post, Thread
from snipbench.sources.scratch import scratch_database
from snipbench.sources.source import Dropped, Source

_SCHEMA = """
    CREATE TABLE questions (id INTEGER, wanted INTEGER, content TEXT);
    CREATE INDEX questions_by_id ON questions (id);
    CREATE TABLE answers (parent INTEGER, id INTEGER, content TEXT);
    CREATE INDEX answers_by_parent ON answers (parent, id);
    CREATE TABLE malformed (position INTEGER, question INTEGER, detail TEXT);
"""


class Site(Record):
    """Where a file's threads are from."""

    dataset: str
    name: str
    language: str
    id_prefix: str


class Question(Record):
    title: str
    tags: list[str]
    accepted_id: int | None
    post: Post


class Spool:
    def __init__(self, database: sqlite3.Connection, source: Source):
        self._database, self._source = database, source

    def add_question(self, question: Question) -> None:
        wanted = not self._source.tags.isdisjoint(tag.lower() for tag in question.tags)
        content = question.model_dump_json() if wanted else ", ".join(question.tags)
        self._database.execute("INSERT INTO questions VALUES (?, ?, ?)", (question.post.id, wanted, content))

    def add_answer(self, parent: int, answer: Post) -> None:
        self._source.notes["answers"] += 1
        query = "SELECT max(wanted) FROM questions WHERE id = ?"
        # Most of a dump answers questions already known to be unwanted.
        if self._database.execute(query, (parent,)).fetchone()[0] != 0:
            values = parent, answer.id, answer.model_dump_json()
            self._database.execute("INSERT INTO answers VALUES (?, ?, ?)", values)

    def add_malformed(self, position: int, question: int | None, detail: str) -> None:
        self._database.execute("INSERT INTO malformed VALUES (?, ?, ?)", (position, question, detail))

    def rows(self, site: Site) -> Iterator[Row]:
        """A thread or a drop for each question, in the file's order, then the malformed rows."""
        for number, wanted, content in self._database.execute("SELECT * FROM questions ORDER BY rowid"):
            name, origin = f"{site.id_prefix}-{site.language}-{number}", self._origin(site, number)
            if wanted:
                yield self._thread(name, origin, site, Question.model_validate_json(content))
            else:
                yield Dropped(
                    id=name, origin=origin, reason="not_python", detail=f"tags: {content or 'none'}"
                )
        for position, number, detail in self._database.execute("SELECT * FROM malformed ORDER BY rowid"):
            name, origin = f"{site.id_prefix}-{site.language}-row-{position}", self._origin(site, number)
            yield Dropped(id=name, origin=origin, reason="malformed_row", detail=f"row {position}: {detail}")
        query = "SELECT count(*) FROM answers WHERE NOT EXISTS (SELECT 1 FROM questions WHERE id = parent)"
        if orphans := self._database.execute(query).fetchone()[0]:
            self._source.notes["orphan_answers"] += orphans

    def _origin(self, site: Site, question: int | None) -> Origin:
        return Origin(dataset=site.dataset, site=site.name, question_id=question, file=self._source.name)

    def _thread(self, name: str, origin: Origin, site: Site, question: Question) -> Row:
        query = "SELECT content FROM answers WHERE parent = ? ORDER BY id, rowid"
        contents = dict.fromkeys(content for (content,) in self._database.execute(query, (question.post.id,)))
        if not contents:
            return Dropped(id=name, origin=origin, reason="no_answer")
        answers = map(Post.model_validate_json, contents)
        return Thread(
            id=name,
            origin=origin,
            language=site.language,
            title=question.title,
            tags=question.tags,
            question=question.post,
            answers=[
                post.model_copy(update={"accepted": post.id == question.accepted_id}) for post in answers
            ],
        )


@contextmanager
def open_spool(source: Source) -> Iterator[Spool]:
    with scratch_database(_SCHEMA) as database:
        yield Spool(database, source)
