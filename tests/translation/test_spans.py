import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snipbench.records.intents import backticked, code_spans


@pytest.mark.parametrize(
    ("intent", "spans"),
    [
        ("Split `s` at ', ' into 3.", [("name", "`s`"), ("literal", "', '"), ("number", "3")]),
        ("Use `d['a1'] + 2`", [("name", "`d['a1'] + 2`")]),
        ("Don't change the user's \"id\"", [("literal", '"id"')]),
        ("リスト`a`の'x'を-1.5倍する", [("name", "`a`"), ("literal", "'x'"), ("number", "-1.5")]),
        ("A 2d array of utf8 in 1.5x, rows 2-4", [("number", "2"), ("number", "4")]),
        ("An open ` and an open '", []),
    ],
)
def test_spans_are_listed_in_order(intent, spans):
    assert [(span.kind, span.text) for span in code_spans(intent)] == spans


def test_backticked_gives_the_bare_names():
    assert backticked("Add `a` to ``b``, then 'c' to `a`") == {"a", "b"}


@settings(derandomize=True, database=None)
@given(st.text("`'\" a1.-я"))
def test_spans_are_disjoint_parts_of_the_intent(intent):
    end = 0
    for span in code_spans(intent):
        assert span.start >= end
        end = span.start + len(span.text)
        assert intent[span.start : end] == span.text
