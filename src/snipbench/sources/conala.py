"""Reads CoNaLa and MCoNaLa, whose rows are pairs of intent and snippet."""

from collections.abc import Iterator

from snipbench.errors import Rejected
from snipbench.records.base import Row
from snipbench.records.posts import Pair, Snippet
from snipbench.sources.json_rows import Filled, JsonRow, QuestionId, convert_rows, has_row_with, language_of
from snipbench.sources.source import Source

NAME = "CoNaLa or MCoNaLa"


class ConalaRow(JsonRow):
    question_id: QuestionId
    intent: str
    """The question's title."""
    rewritten_intent: str | None = None
    snippet: Filled


def recognises(source: Source) -> bool:
    # The second key is of CoNaLa's mined pairs. With neither, the table is a user's own.
    signs = "rewritten_intent", "parent_answer_post_id"
    return any(has_row_with(source, {"snippet", "question_id", sign}) for sign in signs)


def read(sources: list[Source]) -> Iterator[Row]:
    for source in sources:
        yield from _read_file(source)


def _read_file(source: Source) -> Iterator[Row]:
    language = language_of(source, "rewritten_intent", "intent")
    dataset = "conala" if language == "en" else "mconala"
    return convert_rows(source, ConalaRow, _pair, dataset=dataset, language=language, id_key="question_id")


def _pair(fields: ConalaRow, row: Row, language: str) -> Pair:
    rewritten = fields.rewritten_intent if (fields.rewritten_intent or "").strip() else None
    if not rewritten and not fields.intent.strip():
        raise Rejected("malformed_row", "`intent` and `rewritten_intent` are both blank")
    return Pair(
        id=row.id,
        origin=row.origin,
        language=language,
        intent=rewritten or fields.intent,
        intent_source="rewritten" if rewritten else "title",
        snippets=[Snippet(code=fields.snippet)],
    )
