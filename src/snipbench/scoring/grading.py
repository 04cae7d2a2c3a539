"""The verdict on one sample."""

from dataclasses import replace

from snipbench.errors import MachineError
from snipbench.execution.limits import Limits
from snipbench.execution.runner import Runner
from snipbench.execution.verdicts import Outcome, Suite, judge
from snipbench.records.syntax import parse
from snipbench.records.tasks import Task

_TIMES_THE_REFERENCE = 10
_REFERENCE_LIMITS = Limits(wall_seconds=10)
"""The CPU time of a build, but no more wall time than any sample gets."""


def check_reference(runner: Runner, task: Task, suite: Suite) -> Outcome:
    """An environment that cannot be built raises: it would fail every task, and mending it is quick."""
    return judge(runner, task, task.program(), suite=suite, limits=_REFERENCE_LIMITS)


def grade(runner: Runner, task: Task, completion: str, suite: Suite, reference: Outcome) -> Outcome:
    if reference.verdict == "environment_error":
        return reference
    if not reference.passed:
        return Outcome(
            verdict="environment_error", detail=f"the reference does not pass here: {reference.detail}"
        )
    if not completion.strip():
        return Outcome(verdict="no_code", detail="the completion is empty")
    program = task.program(completion)
    try:
        parse(program)
    except SyntaxError as error:
        return Outcome(verdict="compile_error", detail=f"line {error.lineno or 1}: {error.msg}")
    cpu_seconds = max(runner.limits.cpu_seconds, _TIMES_THE_REFERENCE * reference.cpu_seconds)
    limits = replace(runner.limits, cpu_seconds=cpu_seconds, wall_seconds=2 * cpu_seconds)
    try:
        outcome = judge(runner, task, program, suite=suite, limits=limits)
        # A right answer may use any library of the release, not just the reference's.
        while outcome.verdict == "runtime_error" and (wider := runner.widen(task, outcome.missing_modules)):
            if not check_reference(runner, wider, suite).passed:
                detail = f"the answer needs the environment `{wider.environment}`, where the reference fails"
                return Outcome(verdict="environment_error", detail=detail)
            task, outcome = wider, judge(runner, wider, program, suite=suite, limits=limits)
    except MachineError as error:
        return Outcome(verdict="environment_error", detail=str(error))
    return outcome
