"""The verdict on one sample."""

from dataclasses import replace
from typing import Any, Literal, NamedTuple

from snipbench.errors import MachineError
from snipbench.execution.limits import Limits
from snipbench.execution.runner import Runner
from snipbench.execution.verdicts import Outcome, Suite, Verdict, judge, runs_original_tests
from snipbench.records.base import Record
from snipbench.records.syntax import parse
from snipbench.records.tasks import Task
from snipbench.scoring.asserts import telling, told
from snipbench.scoring.extraction import Mode, extract

_TIMES_THE_REFERENCE = 10
_REFERENCE_LIMITS = Limits(wall_seconds=10)
"""The CPU time of a build, but no more wall time than any sample gets."""


class Result(Record):
    """What became of one sample."""

    verdict: Verdict
    detail: str = ""
    extracted: str = ""
    """The program that was judged."""
    reading: str = "none"
    """How the completion was read, as docs/scoring.md lists."""
    failed_in: Literal["original", "generated"] | None = None
    case: dict[str, Any] | None = None
    """The failing test or input, with the `expected` and `actual` values."""
    stderr: str = ""

    @property
    def passed(self) -> bool:
        return self.verdict == "passed"

    @property
    def reward(self) -> float | None:
        """1.0 or 0.0, or None where the sample could not be judged and should teach nothing."""
        return None if self.verdict == "environment_error" else float(self.passed)


class Answer(NamedTuple):
    task_id: str
    completion: str
    whole: bool = False
    """Whether it came as a `solution`: a program, not what follows the prompt."""


class _Tested(NamedTuple):
    outcome: Outcome
    failed_in: Literal["original", "generated"] | None = None
    case: dict[str, Any] | None = None


def check_reference(runner: Runner, task: Task, suite: Suite) -> Outcome:
    """An environment that cannot be built raises: it would fail every task, and mending it is quick."""
    return _test(runner, task, task.program(), suite, _REFERENCE_LIMITS).outcome


def grade(runner: Runner, task: Task, answer: Answer, suite: Suite, mode: Mode, reference: Outcome) -> Result:
    if reference.verdict == "environment_error":
        return Result(verdict="environment_error", detail=reference.detail)
    if not reference.passed:
        detail = f"the reference does not pass here: {reference.detail}"
        return Result(verdict="environment_error", detail=detail)
    program, reading, verbatim = extract(task, answer.completion, mode, whole=answer.whole)
    if not program:
        return Result(verdict="no_code", detail="the completion holds no code")
    cpu_seconds = max(runner.limits.cpu_seconds, _TIMES_THE_REFERENCE * reference.cpu_seconds)
    limits = replace(runner.limits, cpu_seconds=cpu_seconds, wall_seconds=2 * cpu_seconds)
    tested = _run(runner, task, program, suite, limits)
    # What passes as it was written is right, whatever extraction made of it.
    if verbatim and not tested.outcome.passed:
        plain = _run(runner, task, verbatim, suite, limits)
        if plain.outcome.passed:
            tested, program, reading = plain, verbatim, "verbatim"
    outcome = tested.outcome
    return Result(
        verdict=outcome.verdict,
        detail=outcome.detail,
        extracted=program,
        reading=reading,
        failed_in=tested.failed_in,
        case=tested.case,
        stderr="" if outcome.passed else outcome.stderr,
    )


def _run(runner: Runner, task: Task, program: str, suite: Suite, limits: Limits) -> _Tested:
    try:
        parse(program)
    except SyntaxError as error:
        return _Tested(Outcome(verdict="compile_error", detail=f"line {error.lineno or 1}: {error.msg}"))
    try:
        tested = _test(runner, task, program, suite, limits)
        # A right answer may use any library of the release, not just the reference's.
        while tested.outcome.verdict == "runtime_error" and (
            wider := runner.widen(task, tested.outcome.missing_modules)
        ):
            if not check_reference(runner, wider, suite).passed:
                detail = f"the answer needs the environment `{wider.environment}`, where the reference fails"
                return _Tested(Outcome(verdict="environment_error", detail=detail))
            task, tested = wider, _test(runner, wider, program, suite, limits)
    except MachineError as error:
        return _Tested(Outcome(verdict="environment_error", detail=str(error)))
    return tested


def _test(runner: Runner, task: Task, program: str, suite: Suite, limits: Limits) -> _Tested:
    """One kind of test at a time, to know which kind caught a sample."""
    cpu_seconds = 0.0
    if runs_original_tests(task, suite):
        outcome, case = told(judge(runner, telling(task), program, suite="original", limits=limits))
        if not outcome.passed:
            return _Tested(outcome, "original", case)
        if suite == "original" or not task.cases:
            return _Tested(outcome)
        cpu_seconds, task = outcome.cpu_seconds, task.model_copy(update={"original_tests": []})
    outcome = judge(runner, task, program, suite=suite, limits=limits)
    if outcome.passed:
        return _Tested(outcome.model_copy(update={"cpu_seconds": max(cpu_seconds, outcome.cpu_seconds)}))
    return _Tested(outcome, "generated", _failed_case(task, outcome))


def _failed_case(task: Task, outcome: Outcome) -> dict[str, Any] | None:
    if outcome.failed_case is None:
        return None
    case = task.cases[outcome.failed_case]
    parts = ["raised"] if case.expected.raised else case.rule.observe
    return {
        "position": outcome.failed_case,
        **case.scene(),
        "expected": {part: getattr(case.expected, part) for part in parts},
        "actual": outcome.actual or {"raised": outcome.detail},
    }
