"""Progress and messages on stderr."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

Item = TypeVar("Item")

# Without markup, users' text stays text.
console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
_LOG_SECONDS = 15


def warn(message: str) -> None:
    console.print(f"warning: {message}", style="yellow")


def track(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """A bar on a terminal, and a line now and then in a log. Starts no thread, so forking stays safe."""
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=console, auto_refresh=False, transient=True)
    task = bar.add_task(label, total=total)
    pause, shown = 0.1 if console.is_terminal else _LOG_SECONDS, time.monotonic()
    try:
        if console.is_terminal:
            bar.start()
        for done, item in enumerate(items, 1):
            yield item
            if time.monotonic() - shown >= pause:
                shown = time.monotonic()
                if console.is_terminal:
                    bar.update(task, completed=done, refresh=True)
                else:
                    console.print(f"{label}: {done}" + (f" of {total}" if total else ""))
    finally:
        if console.is_terminal:
            bar.stop()
