import json
import signal

import pytest
from workspace_support import UNCONFINED, make_release, make_task, snipbench, stop_midway, write_rows

SCORE = ("score", "dataset/release", "samples.jsonl", "--out", "out")


@pytest.fixture
def folder(tmp_path):
    make_release(tmp_path / "w", [make_task()])
    write_rows(tmp_path / "w/samples.jsonl", [{"task_id": "double", "completion": c} for c in ("x + x", "x")])
    return tmp_path / "w"


def test_the_table_has_the_ks_asked_for(folder):
    output = snipbench(*SCORE, "-k", 1, "-k", 2, "-k", 3, "--workers", 1, cwd=folder)
    assert ["curated", "1", "2", "50.0%", "100.0%"] in [line.split() for line in output.splitlines()]
    assert "No pass@3" in output


def test_samples_run_unconfined_only_after_opting_out(folder):
    assert "--allow-unconfined" in snipbench(*SCORE, cwd=folder, fails=True, **UNCONFINED)
    assert not (folder / "out").exists()
    assert "warning: code runs unconfined" in snipbench(
        *SCORE, "--allow-unconfined", cwd=folder, **UNCONFINED
    )
    assert json.loads((folder / "out/summary.json").read_text())["sandbox"]["confined"] is False


@pytest.mark.parametrize(("how", "expected"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_stopped_score_leaves_no_process_and_the_old_results(folder, how, expected):
    sleepers = [{"task_id": "double", "completion": f"__import__('time').sleep(9.{n})"} for n in range(4)]
    write_rows(folder / "samples.jsonl", sleepers)
    old = write_rows(folder / "out/results.jsonl", [{"old": 1}])
    code, output, survivors = stop_midway(*SCORE, cwd=folder, how=how)
    assert (code, survivors) == (expected, []) and "Traceback" not in output, output
    assert old.read_text() == '{"old": 1}\n'
