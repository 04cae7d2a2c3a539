import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snipbench.translation.repair import repair


@pytest.mark.parametrize(
    ("intent", "text", "repaired"),
    [
        ("Обрезать `s`", "Trim the user's 's' line", "Trim the user's `s` line"),
        ("Сложить `a` и `b`", "Add ‘a’ to `b'", "Add `a` to `b`"),
        ("リスト`li`を写す", "Copy list`li`now", "Copy list `li` now"),
        ("Открыть 'a.png'", "Open “a. png”", "Open 'a.png'"),
        ("Скопировать `my_list` в `df`", "Copy my_list to df.", "Copy `my_list` to `df`."),
        ("Взять `d['k']` по `k`", "Take 'd['k']' by 'k'", "Take `d['k']` by `k`"),
        ("2個の`x`を作る", "Make two 'x'", "Make 2 `x`"),
        ("Разбить по ' '", 'Split at " "', "Split at ' '"),
    ],
)
def test_a_span_with_one_possible_place_is_restored(intent, text, repaired):
    assert repair(intent, text, "en") == repaired


@pytest.mark.parametrize(
    ("intent", "text"),
    [
        ("Записать данные `data`", "Write the data"),
        ("Обрезать `a`", "Trim a line"),
        ("Обрезать `s`", "Trim the user's line"),
        ("Обрезать `s`", "Trim 'S'"),
        ("Обрезать `s`", "Trim 's' from 's'"),
        ("Найти 's' в `s`", 'Find "s" in "s"'),
        ("Найти 'a b' и 'ab'", 'Find "ab"'),
        ("Разбить по ' '", "Split at ''"),
        ("Открыть csv `csv`", "Open the csv"),
        ("Открыть `f`", "Open f.txt"),
        ("1個を選ぶ", "Pick one by one"),
    ],
)
def test_an_ambiguous_place_is_left_alone(intent, text):
    assert repair(intent, text, "en") == text


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.text("abs_1", min_size=1, max_size=3), min_size=1, max_size=4),
    st.sampled_from(["''", "‘’", "`'"]),
)
def test_requoted_names_come_back(names, quotes):
    right = "Add " + " and ".join(f"`{name}`" for name in names)
    mangled = "Add " + " and ".join(quotes[0] + name + quotes[1] for name in names)
    intent = "と".join(f"`{name}`" for name in names)
    assert repair(intent, mangled, "en") == repair(intent, right, "en") == right
