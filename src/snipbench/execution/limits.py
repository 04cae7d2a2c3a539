"""What one run may use, and the watch kept on it."""

import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

Breach = Literal["cpu", "wall", "memory", "output", "starved"]
_STARVED_AFTER = 20
"""Times the wall limit. A run that waited this long for a core says nothing about its code."""


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = 10
    """For all of the run's processes together."""
    wall_seconds: float = 30
    """Time spent waiting for a core does not count, so load changes no verdict."""
    memory_mb: int = 2048
    """Beyond the libraries already loaded."""
    output_mb: int = 4
    file_mb: int = 64
    scratch_mb: int = 256
    processes: int = 32
    """Started in all, not at once."""
    threads: int = 512


class Watch:
    """Measures a run's processes from outside. Only runs that last are looked at."""

    def __init__(self, limits: Limits, launcher: int):
        self._limits, self._launcher = limits, launcher
        self._started = time.monotonic()
        self._waited: dict[int, float] = {}

    def breach(self) -> Breach | None:
        cpu_seconds = megabytes = 0.0
        for process in self._processes():
            with suppress(psutil.Error, OSError):
                cpu_seconds += sum(process.cpu_times()[:4])
                megabytes += _own_megabytes(process.pid)
                self._waited[process.pid] = (
                    int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[1]) / 1e9
                )
        elapsed = time.monotonic() - self._started
        if cpu_seconds > self._limits.cpu_seconds:
            return "cpu"
        if megabytes > self._limits.memory_mb:
            return "memory"
        if elapsed - max(self._waited.values(), default=0) > self._limits.wall_seconds:
            return "wall"
        return "starved" if elapsed > _STARVED_AFTER * self._limits.wall_seconds else None

    def _processes(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            servers = psutil.Process(self._launcher).children()
            return [process for server in servers for process in server.children(recursive=True)]
        return []


def _own_megabytes(pid: int) -> float:
    """Memory that the process shares with no other, such as the server's libraries."""
    with suppress(OSError):
        for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines():
            if line.startswith("Private_Dirty:"):
                return int(line.split()[1]) / 1024
    return 0
