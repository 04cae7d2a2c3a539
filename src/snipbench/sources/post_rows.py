"""A post under the dump's column names, which every reader of threads translates to."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Annotated, Any, Protocol

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_pascal

_DAY = re.compile(r"\s*([0-9]{4})([-/.])([0-9]{1,2})\2([0-9]{1,2})(?![0-9])")
_TAG = re.compile(r"""[^<>|\s,;\[\]'"]+""")


class Fields(Protocol):
    """A dict, or an XML element, whose values are then decoded only if asked for."""

    def get(self, key: str, /) -> Any: ...

    def items(self) -> Any: ...


def as_day(text: str) -> str:
    """YYYY-MM-DD, in UTC as on the site. Other orders are refused, since 01/02/2024 has two readings."""
    if not (found := _DAY.match(text)):
        raise ValueError("it should be a date written as YYYY-MM-DD")
    with suppress(ValueError, OverflowError):
        if (moment := datetime.fromisoformat(text)).tzinfo:
            return moment.astimezone(UTC).date().isoformat()
    return date(int(found[1]), int(found[3]), int(found[4])).isoformat()


def split_tags(text: str) -> list[str]:
    return _TAG.findall(text)


def as_id(value: Any) -> int | None:
    """For a row that is not checked yet. pandas writes the ids of a column with gaps as `7.0`."""
    text = str(value).removesuffix(".0")
    return int(text) if text.isdigit() and text.isascii() and len(text) < 19 else None


PostId = Annotated[int, Field(ge=0, lt=2**63)]
Number = Annotated[int, Field(gt=-(2**63), lt=2**63)]
Day = Annotated[str, AfterValidator(as_day)]


class AnyRow(BaseModel):
    model_config = ConfigDict(alias_generator=to_pascal)

    post_type_id: int


class PostRow(AnyRow):
    id: PostId
    body: str | None = None
    score: Number | None = None
    owner_display_name: str | None = None
    owner_user_id: Number | None = None
    creation_date: Day | None = None
    content_license: str | None = None


class QuestionRow(PostRow):
    title: str
    tags: str = ""
    accepted_answer_id: PostId | None = None
    answer_count: Number = 0


class AnswerRow(PostRow):
    parent_id: PostId
    is_accepted: bool = False
