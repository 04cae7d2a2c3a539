import pytest
from sources.source_files import collect, jsonl, odex


def test_a_row_becomes_a_task_word_for_word(tmp_path):
    row = odex(
        intent="配列`xs`を半分にする",
        prompt="def f_7(xs):\n\t",
        canonical_solution="import math\n\ty = np.array(xs) / 2",
        suffix="\n\treturn y",
        test_start="\nimport numpy  as np; from os.path import join\ndef check(candidate):\n    import re",
        test=["\n\timport json\n\tassert candidate([2]) == [1]\n", "\nimport csv\n"],
    )
    [task] = collect(tmp_path, {"in/x.txt": "\n" + jsonl(row)})
    assert task.id == "odex-ja-7-2"
    assert (task.origin.site, task.origin.file, task.origin.line) == ("ja.stackoverflow", "in/x.txt", 2)
    for key in ("intent", "prompt", "canonical_solution", "suffix", "entry_point", "test_start"):
        assert getattr(task, key) == row[key]
    assert task.original_tests == row["test"]
    assert task.imports == ["import numpy as np", "from os.path import join"]
    assert task.libraries == ["csv", "json", "math", "numpy", "os", "re"]


@pytest.mark.parametrize(
    ("row", "reason", "detail"),
    [
        (odex(canonical_solution="[x for"), "syntax_error", "line 2 of the solution"),
        (odex(test=["\n    assert ("]), "syntax_error", "line 3 of the tests"),
        (odex(canonical_solution="'\ud800'"), "syntax_error", "the solution"),
        (odex(test="assert 1"), "malformed_row", "`test`"),
        (odex(test=[]), "malformed_row", "`test`"),
        (odex(task_id=True), "malformed_row", "`task_id`"),
        ({"task_id": 7}, "malformed_row", "`intent` is missing"),
    ],
)
def test_a_bad_row_is_dropped_alone(tmp_path, row, reason, detail):
    kept, dropped = collect(tmp_path, {"x": jsonl(row, odex())})
    assert (kept.id, dropped.origin.line, dropped.reason) == ("odex-en-7-2", 1, reason)
    assert detail in dropped.detail
