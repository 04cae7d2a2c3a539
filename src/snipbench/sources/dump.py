"""Reads `Posts.xml` of a Stack Exchange dump."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import PurePosixPath
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_pascal

from snipbench.errors import InputError
from snipbench.pipeline.progress import track, warn
from snipbench.records.base import Row
from snipbench.records.files import describe
from snipbench.records.posts import Post
from snipbench.sources.language import LANGUAGES, LanguageVote, site_of
from snipbench.sources.source import Source
from snipbench.sources.spool import Question, Site, Spool, open_spool
from snipbench.sources.xml_rows import root_tag, xml_elements

NAME = "a dump's Posts.xml"

_OTHER_TABLES = ("badges", "comments", "posthistory", "postlinks", "tags", "users", "votes")
_TITLES_TO_VOTE = 500
_TAG = re.compile(r"[^<>|\s]+")
_ARCHIVE = re.compile(
    r"(?:(?P<other>[a-z0-9.]+)\.stackexchange"
    r"|(?P<own>(?:[a-z]+\.)*(?:stackoverflow|superuser|serverfault|askubuntu)))"
    r"\.com(?:-posts)?(?:\.7z)?"
)

PostId = Annotated[int, Field(ge=0, lt=2**63)]


class _AnyRow(BaseModel):
    model_config = ConfigDict(alias_generator=to_pascal)

    post_type_id: int


class _PostRow(_AnyRow):
    id: PostId
    body: str
    score: int | None = None
    owner_display_name: str | None = None
    owner_user_id: int | None = None
    creation_date: datetime | None = None
    content_license: str | None = None

    def post(self) -> Post:
        return Post(
            id=self.id,
            body=self.body,
            score=self.score,
            author=self.owner_display_name,
            author_id=self.owner_user_id,
            date=self.creation_date.date().isoformat() if self.creation_date else None,
            license=self.content_license,
        )


class _QuestionRow(_PostRow):
    title: str
    tags: str = ""
    accepted_answer_id: PostId | None = None


class _AnswerRow(_PostRow):
    parent_id: PostId


def recognises(source: Source) -> bool:
    return root_tag(source) in ("posts", *_OTHER_TABLES)


def read(source: Source) -> Iterator[Row]:
    if (table := root_tag(source)) != "posts":
        warn(f"{source.name} is passed over: it holds a dump's {table}, not its posts.")
        source.notes["other_tables"] += 1
        return
    elements = xml_elements(source)
    _, root = next(elements)
    _check_language(source, root)
    rows = (attributes for tag, attributes in elements if tag == "row")
    vote, position = LanguageVote(), 0
    with open_spool(source) as spool:
        for position, attributes in enumerate(track(rows, "collect posts"), 1):
            # Exports write an absent value as an empty one.
            present = {key: value for key, value in attributes.items() if value}
            try:
                _add(present, spool, vote, source)
            except ValidationError as error:
                spool.add_malformed(position, _question_id(present), describe(error))
        if not position:
            raise InputError(source.path, "holds no <row> of a post", fix="Remove it, or fetch it again.")
        yield from track(spool.rows(_site(source, root, vote)), "collect threads")


def _add(attributes: dict[str, str], spool: Spool, vote: LanguageVote, source: Source) -> None:
    post_type = _AnyRow.model_validate(attributes).post_type_id
    if post_type == 1:
        row = _QuestionRow.model_validate(attributes)
        tags = _TAG.findall(row.tags)
        spool.add_question(
            Question(title=row.title, tags=tags, accepted_id=row.accepted_answer_id, post=row.post())
        )
        if vote.texts < _TITLES_TO_VOTE:
            vote.add(row.title)
    elif post_type == 2:
        answer = _AnswerRow.model_validate(attributes)
        spool.add_answer(answer.parent_id, answer.post())
    else:
        source.notes["other_post_types"] += 1


def _question_id(attributes: dict[str, str]) -> int | None:
    """The question that a malformed row belongs to, if it tells."""
    text = attributes.get("Id" if attributes.get("PostTypeId") == "1" else "ParentId", "")
    return int(text) if re.fullmatch(r"[0-9]{1,18}", text) else None


def _check_language(source: Source, root: dict[str, str]) -> None:
    if root.get("Language", "en").lower() not in LANGUAGES:
        cause = f"`Language` is {root['Language'][:60]!r}"
        raise InputError(source.path, cause, place="<posts>", fix=f"Use one of: {', '.join(LANGUAGES)}.")


def _site(source: Source, root: dict[str, str], vote: LanguageVote) -> Site:
    archive = _archive_site(source)
    language = (
        root.get("Language", "").lower()
        or next((code for code in LANGUAGES if site_of(code) == archive), None)
        or vote.decide(source.name)
    )
    if root.get("Invented", "").lower() == "true":
        return Site(dataset="sample", name=f"sample.{language}", language=language, id_prefix="sample")
    return Site(dataset="stackoverflow", name=archive or site_of(language), language=language, id_prefix="so")


def _archive_site(source: Source) -> str | None:
    """The API name of the site whose official archive the nearest folder is named after."""
    for folder in PurePosixPath(source.name).parents:
        if found := _ARCHIVE.fullmatch(folder.name.lower()):
            return found["other"] or found["own"]
    return None
