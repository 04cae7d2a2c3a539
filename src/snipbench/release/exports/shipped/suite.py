"""Tests answers to the tasks in the tasks.jsonl beside this file.

THIS IS NO SANDBOX. It runs code from posts and models, which can do all that you can: see README.md.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

if os.environ.get("RUN_UNTRUSTED_CODE") != "1":
    pytest.skip(
        "these tests run untrusted code with no sandbox. On a disposable machine, set RUN_UNTRUSTED_CODE=1",
        allow_module_level=True,
    )

_HERE = Path(__file__).resolve().parent
_VARIABLES = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "TZ": "UTC",
    "LC_ALL": "C.UTF-8",
    "MPLBACKEND": "Agg",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONPATH": os.pathsep.join([str(_HERE), *filter(None, [os.environ.get("PYTHONPATH")])]),
}


def _rows(path: Path) -> dict[int, Any]:
    try:
        content = path.read_bytes()
        lines = re.split(r"\r\n?|\n", content.decode(json.detect_encoding(content)))
    except (OSError, UnicodeError) as error:
        raise pytest.Collector.CollectError(f"{path}: cannot be read as UTF-8 text ({error}).") from None
    rows = {}
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                rows[number] = json.loads(line)
        except ValueError as error:
            raise pytest.Collector.CollectError(f"{path}, line {number}: not valid JSON ({error}).") from None
    return rows


def _answers() -> list[Any]:
    """The samples in $SAMPLES, or else the references; of the tasks in $TASK_ENVIRONMENT, or else all."""
    tasks = {task["id"]: task for task in _rows(_HERE / "tasks.jsonl").values()}
    answers = [(name, task, task["canonical_solution"]) for name, task in tasks.items()]
    if samples := os.environ.get("SAMPLES"):
        answers = []
        for number, row in _rows(Path(samples)).items():
            name = str(row.get("task_id")) if isinstance(row, dict) else ""
            if name not in tasks or not isinstance(row.get("completion"), str):
                cause = "it needs a `task_id` of this export and a `completion` that is text"
                raise pytest.Collector.CollectError(f"{samples}, line {number}: {cause}.")
            answers.append((f"{name}-line{number}", tasks[name], row["completion"]))
    wanted = os.environ.get("TASK_ENVIRONMENT")
    if wanted and not (_HERE / "environments" / f"{wanted}.lock").is_file():
        raise pytest.Collector.CollectError(
            f"TASK_ENVIRONMENT is {wanted}, which has no lock in environments/."
        )
    return [
        pytest.param(task, completion, id=name)
        for name, task, completion in answers
        if not wanted or task["environment"] == wanted
    ]


def _program(task: dict[str, Any], completion: str) -> str:
    lines = (task["prompt"] + completion + task["suffix"]).split("\n")
    margins = (line[: len(line) - len(line.lstrip(" \t"))] for line in lines)
    return "\n".join(m.replace("\t", "    ") + line[len(m) :] for m, line in zip(margins, lines))  # noqa: B905


@pytest.mark.parametrize(("task", "completion"), _answers())
def test_answer(task: dict[str, Any], completion: str, tmp_path: Path) -> None:
    if not completion.strip():
        pytest.fail("the completion is empty", pytrace=False)
    done = subprocess.run(
        [sys.executable, "-m", "snipbench_worker.standalone"],
        input=json.dumps({**task["job"], "program": _program(task, completion)}).encode(),
        stdout=subprocess.PIPE,
        cwd=tmp_path,
        env={**os.environ, **_VARIABLES, "HOME": str(tmp_path), "TMPDIR": str(tmp_path)},
    )
    if done.returncode:
        raise RuntimeError(f"The tests did not start. Is environments/{task['environment']}.lock installed?")
    if failure := json.loads(done.stdout.splitlines()[-1])["failure"]:
        pytest.fail(failure, pytrace=False)
