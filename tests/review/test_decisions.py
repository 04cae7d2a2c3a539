import pytest
from workspace_support import decision, make_task, write_rows

from snipbench.errors import InputError, Rejected
from snipbench.pipeline.params import ReleaseParams
from snipbench.pipeline.workspace import template
from snipbench.records.decisions import content_hash, read_decisions
from snipbench.records.libraries import read_catalog
from snipbench.review.annotate import annotate
from snipbench.review.rulings import is_accepted

TASK = make_task()


@pytest.fixture
def decided(tmp_path):
    def read(*rows):
        write_rows(tmp_path / "decisions.jsonl", rows)
        return read_decisions(tmp_path)["double"]

    return read


def ruling(action="accept", **fields):
    return decision(action, **{"content": content_hash(TASK)} | fields)


def params(needed=1, models=False):
    return ReleaseParams(name="test", accepts_needed=needed, count_model_decisions=models)


@pytest.mark.parametrize(
    ("rows", "settings", "accepted"),
    [
        ([ruling()], params(), True),
        ([ruling(day=2), ruling("reject")], params(), True),
        ([ruling(content="old"), ruling("reject", content="old", reviewer="second")], params(), False),
        ([ruling(), ruling(day=2, reviewer="first ")], params(needed=2), False),
        ([ruling(), ruling(reviewer="second")], params(needed=2), True),
        ([ruling(by="model")], params(), False),
        ([ruling(by="model")], params(models=True), True),
    ],
)
def test_which_accepts_count(decided, rows, settings, accepted):
    assert is_accepted(TASK, decided(*rows), settings) == accepted


def test_one_reject_outweighs_accepts(decided):
    with pytest.raises(Rejected, match="rejected_in_review"):
        is_accepted(TASK, decided(ruling(day=2), ruling("reject", reviewer="second")), params())


def test_edits_apply_in_time_order_and_outdate_rulings(decided):
    decisions = decided(
        ruling(),
        decision("edit", day=3, intent="twice `x`"),
        decision("edit", day=2, intent="lost", imports=["import operator"]),
        decision("add_case", input={"args": ["-4"]}),
    )
    task = annotate(TASK, decisions, read_catalog(template().annotation))
    assert (task.intent, task.libraries, task.canonical_solution) == ("twice `x`", ["operator"], "x * 2")
    assert [(case.args, case.source) for case in task.reviewer_inputs] == [(["-4"], "reviewer")]
    assert not is_accepted(task, decisions, params())


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"canonical_solution": "x *"}, "syntax_error.*edit by first"),
        ({"prompt": "def g(x):\n\treturn "}, "syntax_error"),
        ({"imports": ["import in_no_entry"]}, "unknown_library"),
    ],
)
def test_a_breaking_edit_rejects_the_task(decided, fields, reason):
    with pytest.raises(Rejected, match=reason):
        annotate(TASK, decided(decision("edit", **fields)), read_catalog(template().annotation))


@pytest.mark.parametrize("row", [ruling("approve"), ruling(time="2026-01-01T00:00"), ruling(notes=""), 7])
def test_a_bad_decision_names_its_line(decided, row):
    with pytest.raises(InputError, match=r"decisions\.jsonl, line 2"):
        decided(ruling(), row)
