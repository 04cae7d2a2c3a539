"""Invented tasks, tiny workspaces, and the command line as a user runs it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil

from snipbench.pipeline.workspace import Workspace, template
from snipbench.records.tasks import Task
from snipbench.release.folder import write_release

BIN = Path(sys.executable).parent
CHECKOUT = Path(__file__).parents[1]
UNCONFINED = {"SNIPBENCH_SANDBOX_DISABLE": "namespaces,landlock"}


def run(*command, cwd, fails=False, **variables):
    """The command's output. Its program is taken from this environment, unless given by full path."""
    done = subprocess.run(
        [BIN / command[0], *map(str, command[1:])],
        cwd=cwd,
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
    )
    assert (done.returncode != 0) == fails, done.stdout
    assert "Traceback" not in done.stdout, done.stdout
    return done.stdout


def snipbench(*arguments, **options):
    return run("snipbench", *arguments, **options)


def dvc_repro(workspace, *arguments, **options):
    return run("dvc", "repro", *arguments, cwd=workspace, PATH=f"{BIN}:{os.environ['PATH']}", **options)


def stages_run(output):
    return [line.split()[1] for line in output.splitlines() if line.startswith("running ")]


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def read_rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def pair(number, intent, snippet):
    return {"question_id": number, "intent": intent, "rewritten_intent": intent, "snippet": snippet}


TINY_PAIRS = [
    pair(1, "reverse the list `items`", "items[::-1]"),
    pair(1, "reverse the list `values`", "values[::-1]"),
    pair(2, "this is not Python", "int main() { return 0; }"),
]


def make_task(name="double", *, question=1, line=1, **changes):
    cases = [{"args": [str(x)], "expected": {"returned": 2 * x}, "rule": {}} for x in (1, 5)]
    fields = {
        "id": name,
        "origin": {"dataset": "sample", "site": "sample.en", "question_id": question, "line": line},
        "language": "en",
        "intent": "double the number `x`",
        "intent_source": "rewritten",
        "prompt": "def f(x):\n\treturn ",
        "canonical_solution": "x * 2",
        "entry_point": "f",
        "environment": "stdlib",
        "split": "curated",
        "strength": {},
        "cases": cases,
    }
    return Task.model_validate(fields | changes)


def make_release(root, tasks):
    shutil.copytree(template().annotation, root / "annotation", dirs_exist_ok=True)
    write_release(Workspace(root), "test", tasks, [])
    return Workspace(root).release


def decision(action, *, task="double", reviewer="first", day=1, **fields):
    common = {"format": 1, "task": task, "reviewer": reviewer, "by": "person", "action": action}
    return common | {"time": f"2026-01-{day:02}T00:00:00Z"} | fields


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _in_sandbox(process):
    with suppress(psutil.Error):
        return any(part.endswith("launch.py") for part in process.cmdline())
    return False


@contextmanager
def _started(arguments, cwd):
    with tempfile.TemporaryFile("w+") as log:
        command = [BIN / "snipbench", *arguments]
        # A background job inherits an ignored SIGINT.
        heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        process = subprocess.Popen(
            command, cwd=cwd, stdout=log, stderr=log, start_new_session=True, preexec_fn=heed
        )
        try:
            yield process, log
        finally:
            process.kill()
            process.wait()


def stop_midway(*arguments, cwd, how):
    """Stops a command once a worker's sandbox runs. Gives its exit code, output and surviving processes."""
    with _started(arguments, cwd) as (process, log):
        family, deadline = [], time.monotonic() + 300
        # A launcher, its server and a child: the probe of the kernel has no child.
        while sum(map(_in_sandbox, family)) < 3:
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.02)
            family = psutil.Process(process.pid).children(recursive=True)
        # A terminal sends Ctrl-C to the whole group; a kill reaches just the one process.
        (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
        code, deadline = process.wait(60), time.monotonic() + 8
        while any(map(_is_alive, family)) and time.monotonic() < deadline:
            time.sleep(0.05)
        survivors = list(filter(_is_alive, family))
        for survivor in survivors:
            with suppress(psutil.NoSuchProcess):
                survivor.kill()
        log.seek(0)
        return code, log.read(), survivors
