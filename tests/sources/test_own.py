import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sources.source_files import collect, jsonl, table

from snipbench.records.base import Credit

ROW = {"intent": "halve the `x`", "snippet": "x / 2"}


@pytest.mark.parametrize(
    "content",
    [jsonl(ROW), "\n" + jsonl(ROW), json.dumps([ROW]), "Mine\n\nIntent; Code\n" + "; ".join(ROW.values())],
)
def test_a_row_is_a_rewritten_pair_of_no_site(tmp_path, content):
    [pair] = collect(tmp_path, {"a": content})
    assert (pair.id, pair.intent, pair.intent_source) == ("own-en-row-1", ROW["intent"], "rewritten")
    assert (pair.snippets[0].code, pair.origin.site, pair.origin.question) == ("x / 2", "own", None)


def test_optional_columns(tmp_path):
    credit = {"link": "https://example.org/1", "author": "me", "date": "2024-01-02", "license": "MIT"}
    [pair] = collect(
        tmp_path, {"a": jsonl(ROW | credit | {"id": "half", "language": "ES", "question_id": 7})}
    )
    assert (pair.id, pair.intent_source, pair.origin.answer) == ("own-es-half", "rewritten", Credit(**credit))
    assert pair.origin.question.link == "https://es.stackoverflow.com/q/7"


def test_a_title_is_not_taken_for_a_rewritten_intent(tmp_path):
    rows = collect(tmp_path, {"a": table(["intent", "rewritten_intent", "snippet"], "abx", ["c", "", "x"])})
    assert [(row.intent, row.intent_source) for row in rows] == [("b", "rewritten"), ("c", "title")]


def test_a_malformed_row_is_dropped_alone(tmp_path):
    kept, blank, unquoted = collect(tmp_path, {"a": "intent,snippet\nadd,\nmost,max(a, b)\nhalf,x / 2\n"})
    assert (kept.id, kept.origin.line) == ("own-en-row-3", 4)
    assert blank.detail == "row 1: `snippet` is missing"
    assert "more cells than the header" in unquoted.detail


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    codes=st.lists(st.text(" \n\t,;|\"'aя").map(lambda text: text + "x"), min_size=1, max_size=3),
    delimiter=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_code_survives_a_spreadsheet(tmp_path_factory, codes, delimiter, encoding):
    saved = table(ROW, *(["do it", code] for code in codes), delimiter=delimiter).encode(encoding)
    assert [row.snippets[0].code for row in collect(tmp_path_factory.mktemp("own"), {"a": saved})] == codes
