"""Invented threads, through the real stages and the sandbox."""

import ast
import html
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from workspace_support import edit, read_rows, run

from snipbench.execution.worker.values import encode
from snipbench.mining.confirm.display import bare, is_shown, spell
from snipbench.mining.wrap.lift import lift_demonstration
from snipbench.pipeline.workspace import Workspace, template
from snipbench.records.base import Origin
from snipbench.records.files import write_jsonl
from snipbench.records.posts import Post, Thread

REVERSALS = ["a = [4, 1, 7]\nprint(a[::-1])", "list(reversed(b))"]
THREADS = {
    "wanted": ("en", "Filter big ones of a list", "My list has big ones: [1, 9, 4, 8] gives [9, 8].",
               ["sorted(a)", "[x for x in a if x > 5]"]),
    "agreed": ("en", "how to reverse a list?", "Reverse my list.", ["a = [4, 1, 7]\na.pop()", *REVERSALS]),
    "literal": ("en", "Sum a list", "The sum of a list.", [">>> sum([4, 1, 7])\n12"]),
    "guessed": ("en", "Reverse a list", "Reverse my list.", ["items[::-1]", "list(reversed(items))"]),
    "es": ("es", "Invertir una lista", "Quiero invertir una lista.", REVERSALS),
    "ja": ("ja", "リストを逆にする", "リストを逆にしたい", REVERSALS),
    "ru": ("ru", "Перевернуть список", "Как перевернуть список?", REVERSALS),
    "vague": ("en", "A list, backwards", "My list [4, 1, 7] backwards is [7, 1, 4].", REVERSALS),
    "disputed": ("en", "Transform a list", "Transform my list.", ["a = [4, 1, 7]\nmax(a)", "min(a)"]),
    "other_operation": ("en", "Sort a list", "Sort my list.", REVERSALS),
    "topic": ("en", "Get a global list", "Get my global list.", REVERSALS),
    "other_thread": ("en", "Convert kelvin temperatures", "My list.", REVERSALS),
    "only_data_words": ("en", "Append list items", "My list of items.", REVERSALS),
    "clock": ("en", "Format a date", "Format my date.", ["s = ' '\nimport time\ns + time.ctime()"]),
}  # fmt: skip


def thread(number, name, language, title, question, answers):
    return Thread(
        id=name,
        origin=Origin(dataset="stackoverflow", site="stackoverflow", question_id=number),
        language=language,
        title=title,
        tags=["python"],
        question=Post(id=number, body=f"<p>{question}</p>"),
        answers=[
            Post(id=100 * number + n, body=f"<pre>{html.escape(code)}</pre>", author=f"author {n}")
            for n, code in enumerate(answers)
        ],
    )


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("threads"))
    shutil.copy(template().params, workspace.params)
    edit(workspace.params, "hypothesis_examples: 40", "hypothesis_examples: 0")
    edit(workspace.params, "pynguin_iterations: 10", "pynguin_iterations: 0")
    shutil.copytree(template().annotation, workspace.annotation)
    shutil.copytree(template().root / "stages", workspace.root / "stages")
    rows = [thread(number, name, *parts) for number, (name, parts) in enumerate(THREADS.items(), 1)]
    write_jsonl(workspace.interim("collect") / "kept.jsonl", rows)
    for name in "extract", "wrap", "annotate", "author":
        run("python", workspace.script(name), cwd=workspace.root)
    return workspace


@pytest.fixture(scope="module")
def tasks(workspace):
    return {row["id"]: row for row in read_rows(workspace.interim("author") / "kept.jsonl")}


def test_the_answer_that_gives_the_questions_result_is_the_reference_and_is_credited(tasks):
    task = tasks["wanted"]
    assert task["canonical_solution"] == "[x for x in a if x > 5]"
    assert task["intent"].endswith(
        "Given `a` (e.g. `[1, 9, 4, 8]`), return the result (e.g. `[9, 8]`). Use `5`."
    )
    assert (task["origin"]["answer_id"], task["origin"]["answer"]["author"]) == (101, "author 1")


def test_answers_that_agree_outrank_an_earlier_one_and_stay_as_alternatives(tasks):
    task = tasks["agreed"]
    solutions = {each["canonical_solution"] for each in [task, *task["alternatives"]]}
    assert solutions == {"a[::-1]", "list(reversed(b))"}
    assert task["intent"].startswith("How to reverse a list? Given `")


def test_an_example_comes_from_a_demonstrations_literal_or_else_from_a_guess(tasks):
    assert (
        tasks["literal"]["prompt"] + tasks["literal"]["canonical_solution"]
        == "def f_3(lst):\n\treturn sum(lst)"
    )
    assert tasks["literal"]["shown_example"]["result"] == "12"
    shown = tasks["guessed"]["shown_example"]
    assert ast.literal_eval(shown["result"]) == ast.literal_eval(shown["input"]["args"][0])[::-1]


@pytest.mark.parametrize(
    ("name", "word"), [("es", "devolver"), ("ja", "を返す"), ("ru", "вернуть результат")]
)
def test_the_intent_is_completed_in_the_threads_language(tasks, name, word):
    assert word in tasks[name]["intent"] and "`[7, 1, 4]`" in tasks[name]["intent"]


def test_no_case_repeats_the_shown_example(tasks):
    for task in tasks.values():
        assert len(task["cases"]) > 1
        assert task["shown_example"]["input"]["args"] not in [case["args"] for case in task["cases"]]


def test_only_a_title_that_names_no_result_is_flagged_vague(tasks):
    assert [name for name, task in tasks.items() if "vague_intent" in str(task["flags"])] == ["vague"]


def test_threads_that_bear_nothing_out_are_dropped(workspace):
    assert {row["id"]: row["reason"] for row in read_rows(workspace.interim("wrap") / "rejected.jsonl")} == {
        "disputed": "unconfirmed",
        "other_operation": "unconfirmed",
        "topic": "vague_intent",
        "other_thread": "vague_intent",
        "only_data_words": "vague_intent",
        "clock": "unstable",
    }


@pytest.mark.parametrize(
    ("code", "lifted"),
    [
        ("'a,b'.split(',')", ("s.split(',')", "s = 'a,b'")),
        ("3 in [1, 2]", ("n1 in lst2", "n1 = 3\nlst2 = [1, 2]")),
        ("relpath('/a/b', '/a')", ("relpath(s1, s2)", "s1 = '/a/b'\ns2 = '/a'")),
        ("def f():\n    return sum([1])", None),
    ],
)
def test_a_demonstrations_data_becomes_arguments(code, lifted):
    assert lift_demonstration(code) == lifted


def test_a_result_is_found_however_it_is_spaced_but_not_inside_the_input():
    assert is_shown("[('a', 1.0)]", ["{'a': 1}"], bare('I want [[u"a",1]]'))
    assert not is_shown("[4, 5]", ["[[0, 1], [4, 5]]"], bare("I have [[0, 1], [4, 5]]"))


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=3) | st.binary(max_size=3),
    lambda inner: (
        st.lists(inner) | st.tuples(inner) | st.dictionaries(st.integers(), inner) | st.sets(st.integers())
    ),
    max_leaves=6,
)


@settings(derandomize=True, database=None, deadline=None)
@given(VALUES)
def test_a_plain_result_is_spelled_as_the_source_of_itself(value):
    assert ast.literal_eval(spell(encode(value))) == value
