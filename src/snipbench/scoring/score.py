"""Scores a file of samples against a release."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from snipbench.errors import InputError
from snipbench.execution.limits import Limits
from snipbench.execution.runner import Runner
from snipbench.execution.verdicts import Outcome, Suite
from snipbench.pipeline.pool import Pool, batches
from snipbench.pipeline.progress import Meter, track
from snipbench.pipeline.protection import warn_of_gaps
from snipbench.records.files import atomic_writer, to_line, write_json, write_text
from snipbench.records.releases import changed_files, read_release
from snipbench.records.tasks import Task
from snipbench.scoring.grading import check_reference, grade
from snipbench.scoring.samples import Sample, read_samples
from snipbench.scoring.summary import summarise

_LIMITS = Limits(cpu_seconds=5, wall_seconds=10)
_WINDOW, _BATCH = 5000, 8
_FAILURES_SHOWN = 200


def score(
    release_folder: Path,
    samples: Path,
    out: Path,
    *,
    suite: Suite = "full",
    workers: int = 0,
    ks: Iterable[int] = (1, 10, 100),
    allow_unconfined: bool = False,
) -> dict[str, Any]:
    """Writes results.jsonl, summary.json and report.html into `out`, and returns the summary."""
    release = read_release(release_folder)
    tasks = release.tasks
    # A first pass finds a bad line before any time is spent.
    sampled = Counter(sample.task_id for sample in read_samples(samples, tasks))
    if not sampled:
        raise InputError(samples, "holds no samples", fix="Write one JSON object per line.")
    if suite == "original" and not any(tasks[name].original_tests for name in sampled):
        raise InputError(samples, "none of its tasks has original tests", fix="Use --suite full.")
    _check_out(out, samples)
    runner = Runner(release.catalog, _LIMITS, allow_unconfined=allow_unconfined)
    for secret in () if allow_unconfined else (release_folder, out):
        runner.check_out_of_reach(secret)
    protection = runner.protection()
    gaps = warn_of_gaps(protection, "as --allow-unconfined asks")

    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    failures: list[dict[str, Any]] = []
    with Pool(runner, workers) as pool, atomic_writer(out / "results.jsonl") as results:
        grader = _Grader(pool, runner, [tasks[name] for name in sampled], suite)
        for sample, outcome in grader.outcomes(read_samples(samples, tasks), sampled.total()):
            row = {**sample._asdict(), **_describe(tasks[sample.task_id], outcome)}
            results.write(to_line(row))
            verdicts[sample.task_id][outcome.verdict] += 1
            if not outcome.passed and len(failures) < _FAILURES_SHOWN:
                failures.append({**row, "intent": tasks[sample.task_id].intent})
    summary = {
        "format": 1,
        "release": release.name,
        "suite": suite,
        **summarise(tasks, verdicts, ks),
        "excluded_tasks": {
            name: found.detail for name, found in sorted(grader.references.items()) if not found.passed
        },
        "sandbox": protection.as_json(),
    }
    summary["notes"] += [f"Sandbox: {gap}." for gap in gaps]
    if changed := changed_files(release_folder, release.manifest):
        summary["notes"].append(f"These files differ from the release's manifest: {', '.join(changed)}.")
    write_json(out / "summary.json", summary)
    _write_report(out / "report.html", summary, failures)
    return summary


def _write_report(path: Path, summary: dict[str, Any], failures: list[dict[str, Any]]) -> None:
    pages = Environment(
        loader=PackageLoader("snipbench.scoring", ""), autoescape=True, undefined=StrictUndefined
    )
    write_text(path, pages.get_template("report.html.jinja").render(summary, failures=failures))


class _Grader:
    """Runs the references, then the samples. Work is grouped by server, so that servers stay warm."""

    def __init__(self, pool: Pool, runner: Runner, tasks: list[Task], suite: Suite):
        self._pool, self._suite = pool, suite
        tasks = sorted(tasks, key=lambda task: (task.environment, runner.preloads(task.libraries)))
        self._tasks = {task.id: task for task in tasks}
        self._places = {task.id: place for place, task in enumerate(tasks)}
        checked = pool.map(partial(check_reference, suite=suite), tasks, _BATCH)
        self.references = dict(zip(self._tasks, track(checked, "references", len(tasks)), strict=True))

    def outcomes(self, samples: Iterable[Sample], total: int) -> Iterator[tuple[Sample, Outcome]]:
        with Meter("samples", total) as meter:
            for window in batches(samples, _WINDOW):
                copies = Counter((sample.task_id, sample.completion) for sample in window)
                distinct = sorted(copies, key=lambda pair: self._places[pair[0]])
                work = (
                    (self._tasks[name], code, self._suite, self.references[name]) for name, code in distinct
                )
                found = {}
                for pair, outcome in zip(distinct, self._pool.map(_grade, work, _BATCH), strict=True):
                    found[pair] = outcome
                    meter.advance(copies[pair])
                yield from ((sample, found[sample.task_id, sample.completion]) for sample in window)


def _check_out(out: Path, samples: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(out, "is a file", fix="Give --out a folder.")
    if (out / "results.jsonl").resolve() == samples.resolve():
        raise InputError(samples, "would be overwritten by the results", fix="Give --out another folder.")


def _grade(runner: Runner, work: tuple[Task, str, Suite, Outcome]) -> Outcome:
    return grade(runner, *work)


def _describe(task: Task, outcome: Outcome) -> dict[str, Any]:
    row: dict[str, Any] = {"verdict": outcome.verdict, "detail": outcome.detail}
    if outcome.failed_case is not None:
        case = task.cases[outcome.failed_case]
        parts = ["raised"] if case.expected.raised else case.rule.observe
        expected = {part: getattr(case.expected, part) for part in parts}
        row["case"] = {
            "position": outcome.failed_case,
            **case.scene(),
            "expected": expected,
            "actual": outcome.actual,
        }
    return row if outcome.passed else {**row, "stderr": outcome.stderr}
