"""Spreads work over processes that each keep warm sandboxes."""

import itertools
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.util import Finalize
from typing import Any, TypeVar

from snipbench.errors import MachineError
from snipbench.execution.runner import Runner
from snipbench.execution.worker.kernel import die_with_parent

Item = TypeVar("Item")
Result = TypeVar("Result")

_AHEAD = 16
"""Batches in flight per worker: enough that one slow item does not idle the others."""
_runner: Runner


class Pool:
    def __init__(self, runner: Runner, workers: int):
        """Each worker gets a copy of `runner`, which must have no server yet. 0 is one worker per core."""
        self._workers = workers or len(os.sched_getaffinity(0))
        context = multiprocessing.get_context("fork")
        self._executor = ProcessPoolExecutor(self._workers, context, _start_worker, (runner,))

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if failure is not None:
            # Their servers see the connection close, and end whatever is running.
            for process in list(self._executor._processes.values()):
                process.kill()
        self._executor.shutdown(cancel_futures=True)

    def map(
        self, function: Callable[[Runner, Item], Result], items: Iterable[Item], batch: int = 1
    ) -> Iterator[Result]:
        """Results in the order of `items`, which are read only a little ahead."""
        pending: deque[Future[list[Result]]] = deque()
        try:
            for some in batches(items, batch):
                pending.append(self._executor.submit(_work, function, some))
                while pending and (pending[0].done() or len(pending) > _AHEAD * self._workers):
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()
        except BrokenProcessPool:
            raise MachineError(
                "a worker was killed, perhaps for memory. Run again with fewer workers."
            ) from None


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while some := list(itertools.islice(remaining, size)):
        yield some


def _start_worker(runner: Runner) -> None:
    global _runner
    _runner = runner
    die_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Finalize(None, runner.close, exitpriority=0)


def _work(function: Callable[[Runner, Any], Result], items: list[Any]) -> list[Result]:
    return [function(_runner, item) for item in items]
