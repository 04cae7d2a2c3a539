"""Posts, and the intents and snippets taken from them."""

from typing import Literal

from snipbench.records.base import Record, Row

IntentSource = Literal["rewritten", "title"]
"""`rewritten` by a dataset's annotators, or taken from the question's `title`."""


class Post(Record):
    id: int
    body: str
    """HTML as the site holds it. Untrusted."""
    score: int | None = None
    accepted: bool = False
    author: str | None = None
    author_id: int | None = None
    date: str | None = None
    """The day it was posted, as YYYY-MM-DD."""
    license: str | None = None


class Thread(Row):
    kind: Literal["thread"] = "thread"
    language: str
    title: str
    tags: list[str]
    question: Post
    answers: list[Post]


class Example(Record):
    """An input that the post itself shows."""

    setup: str
    """Statements that give the snippet's variables their values. Untrusted."""
    output: str | None = None
    """What the post says comes out, as text."""


class Snippet(Record):
    code: str
    """The lines that answer the question, with the imports that the post gives them. Untrusted."""
    answer_id: int | None = None
    examples: list[Example] = []


class Pair(Row):
    """An intent and the code that answers it."""

    kind: Literal["pair"] = "pair"
    language: str
    intent: str
    intent_source: IntentSource
    snippets: list[Snippet]
    """Best first. One becomes the reference, and the rest alternative solutions."""
