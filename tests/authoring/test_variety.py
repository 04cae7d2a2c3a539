import ast
import re
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snipbench.authoring.sandboxed.source import write
from snipbench.authoring.variety.domain import MOODS, Dice, Domain
from snipbench.authoring.variety.fit import arguments_fit
from snipbench.authoring.variety.inputs import Variety
from snipbench.authoring.variety.patterns import matching_text
from snipbench.records.tasks import Input

seeded = settings(derandomize=True, database=None, max_examples=150, deadline=None)
leaves = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(-1e20, 1e20)
    | st.text(max_size=12)
    | st.binary(max_size=4)
)
values = st.recursive(
    leaves,
    lambda inner: (
        st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.dictionaries(leaves, inner, max_size=3)
    ),
    max_leaves=8,
)


def drawn(*args, domain=None, count=90):
    variety, dice = Variety([Input(args=list(args)).scene()], domain or Domain()), Dice("test")
    scenes = [variety.draw(dice, MOODS[n % len(MOODS)]) for n in range(count)]
    return [[ast.literal_eval(source) for source in scene["args"]] for scene in scenes]


@seeded
@given(values)
def test_written_source_builds_the_same_value(value):
    assert repr(ast.literal_eval(write(value))) == repr(value)


@seeded
@given(values, st.booleans())
def test_any_literal_varies_into_one_of_its_own_type(value, flag):
    domain = Domain(texts=["x"], patterns=[r"\d"], lengths=[4], free_text=flag, absences=flag, ragged=flag)
    assert {type(args[0]) for args in drawn(write(value), domain=domain, count=len(MOODS))} == {type(value)}


def test_lists_get_the_ordinary_variety_and_lone_counts_stay_positive():
    rows = drawn("[1, 2, 3]", "2")
    assert any(len(set(xs)) < len(xs) for xs, _ in rows)
    assert any(max(xs) < 0 for xs, _ in rows)
    assert any(xs != sorted(xs) for xs, _ in rows)
    assert all(xs and n > 0 for xs, n in rows)


def test_structure_that_the_example_shows_is_kept():
    for left, right, grid, day in drawn(
        "[1, 2]", "['a', 'b']", "[[1, 2, 3], [4, 5, 6]]", "'2020-02-29'", domain=Domain(paired=True)
    ):
        assert len(left) == len(right)
        assert len({len(row) for row in grid}) == 1
        assert datetime.strptime(day, "%Y-%m-%d")


def test_a_key_is_mostly_one_of_the_dictionarys():
    rows = drawn("{'one': 1, 'two': 2}", "'two'")
    assert 0.5 < sum(key in table for table, key in rows) / len(rows) < 1


@pytest.mark.parametrize("pattern", [r"\d{2,4}-[A-F]+", r"(ab|c)\s\1", r"[^a-z\d]\w*?\.", r"(?:[а-я]+,)?x$"])
def test_made_up_text_matches_its_pattern(pattern):
    assert all(re.fullmatch(pattern, matching_text(pattern, Dice(str(seed)))) for seed in range(30))


@pytest.mark.parametrize(
    ("value", "example", "fits"),
    [
        (63, 12, True), (-3, 12, False), (10**6, 12, False), ("x", 12, False), ([], [1, 2], False),
        ([-1, 5], [1, 2], True), ([(1, 2, 3), (4, 5, 6)], [(1, 2)], False), ("Hello", "word", True),
        ("#\x0c", "word", False), ("abc", "2020-01-01", False),
    ],
)  # fmt: skip
def test_a_tools_input_must_stay_in_the_examples_domain(value, example, fits):
    assert arguments_fit([value], [[example]], Domain()) is fits
