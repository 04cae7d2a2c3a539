"""Combines the layers that this kernel offers: once for the server, then for each child."""

from __future__ import annotations

import errno
import math
import os
import resource
import sys
from typing import Any

from snipbench.execution.worker import folders, kernel, landlock, namespaces, seccomp

# Not all of /usr: containers often keep a project in /usr/src.
SYSTEM_PATHS = (
    "/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/local/lib",
    "/usr/share/zoneinfo", "/etc/alternatives", "/etc/ld.so.cache",
)  # fmt: skip
_DEVICES = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"]
_MEGABYTE = 1 << 20
_MIN_FREE_MB = 16
_OWN_PROCESSES = 3
"""The launcher, the server and the child."""


class Confinement:
    def __init__(self, home: str, disabled: list[str]):
        """Call it in the server, after `namespaces.enter` unless that layer is disabled."""
        self.missing = dict.fromkeys(disabled, "disabled")
        self.listener: int | None = None
        self.has_namespaces = "namespaces" not in disabled
        self.scratch = namespaces.SCRATCH if self.has_namespaces else os.path.join(home, "work")
        libraries = [os.path.join(sys.base_prefix, name) for name in ("lib", sys.platlibdir)]
        interpreter = [sys.executable, *libraries, *sys.path]
        self._import_folders = list(filter(os.path.isdir, sys.path))
        readable = [path for path in (*SYSTEM_PATHS, *interpreter) if os.path.exists(path)]
        # Opened now, since the new root has no /proc.
        self._sizes = os.open("/proc/self/statm", os.O_RDONLY)
        if self.has_namespaces:
            namespaces.build_root(home, readable + _DEVICES)
        kernel.forbid_new_privileges()
        self._landlock_version, self._ruleset = 0, -1
        if "landlock" not in disabled:
            try:
                self._ruleset = landlock.make_ruleset(readable, _DEVICES, os.path.dirname(self.scratch))
                self._landlock_version = landlock.version()
            except OSError as error:
                self.missing["landlock"] = str(error.strerror)

    def seal(self) -> None:
        """Call it once the libraries are loaded."""
        self._baseline = int(os.pread(self._sizes, 100, 0).split()[0]) * resource.getpagesize()
        os.close(self._sizes)
        if "seccomp" not in self.missing:
            try:
                self.listener = seccomp.confine_server()
            except OSError as error:
                self.missing["seccomp"] = str(error.strerror)
        self._kernel_counts = self.listener is None and self.has_namespaces and _process_rlimit_works()
        if self.listener is None and not self._kernel_counts:
            if "seccomp" in self.missing:
                self.missing["process limit"] = "it needs seccomp, or namespaces as an ordinary user"
            else:
                self.missing["subprocesses"] = "refused, since there is no seccomp listener to count them"

    def open_scratch(self, megabytes: int) -> None:
        if self.has_namespaces:
            namespaces.mount_scratch(megabytes)
        else:
            os.mkdir(self.scratch, 0o700)
            disk = os.statvfs(self.scratch)
            if disk.f_blocks and disk.f_bavail * disk.f_frsize < _MIN_FREE_MB * _MEGABYTE:
                raise OSError(errno.ENOSPC, "the temporary folder is full. Free it, or set TMPDIR")

    def close_scratch(self) -> None:
        if self.has_namespaces:
            namespaces.unmount_scratch()
        else:
            folders.empty(os.path.dirname(self.scratch))

    def confine_child(self, limits: dict[str, Any]) -> None:
        os.setsid()
        kernel.die_with_parent()
        os.chdir(self.scratch)
        self._set_limits(limits)
        kernel.drop_capabilities()
        if self._ruleset >= 0:
            landlock.restrict(self._ruleset)
        if "seccomp" not in self.missing:
            if not self.has_namespaces:
                seccomp.confine_without_namespaces(os.getpid(), self._landlock_version)
            if "subprocesses" in self.missing:
                seccomp.forbid_processes()
        # Root has just lost its way into other users' folders. A failed import would be blamed on the code.
        for folder in self._import_folders:
            if not os.access(folder, os.R_OK | os.X_OK):
                raise RuntimeError(f"{folder} is gone, or cannot be read without privileges")

    def _set_limits(self, limits: dict[str, Any]) -> None:
        wanted = {
            # The host enforces the exact limit; this one holds if the host is stalled.
            resource.RLIMIT_CPU: math.ceil(limits["cpu_seconds"]) + 1,
            resource.RLIMIT_AS: self._baseline + limits["memory_mb"] * _MEGABYTE,
            resource.RLIMIT_FSIZE: limits["file_mb"] * _MEGABYTE,
            resource.RLIMIT_NOFILE: 256,
            resource.RLIMIT_CORE: 0,
        }
        if self._kernel_counts:
            wanted[resource.RLIMIT_NPROC] = _OWN_PROCESSES + limits["processes"] + limits["threads"]
        for kind, value in wanted.items():
            ceiling = resource.getrlimit(kind)[1]
            value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
            resource.setrlimit(kind, (value, value))


def _process_rlimit_works() -> bool:
    """RLIMIT_NPROC does not bind root, and before Linux 5.14 it counts all of the user's processes."""
    if (probe := os.fork()) == 0:
        started = 0
        try:
            kernel.drop_capabilities()
            resource.setrlimit(resource.RLIMIT_NPROC, (_OWN_PROCESSES + 1,) * 2)
            for _ in range(2):
                if os.fork() == 0:
                    os._exit(0)
                started += 1
        finally:
            for _ in range(started):
                os.wait()
            os._exit(started)
    return os.waitstatus_to_exitcode(os.waitpid(probe, 0)[1]) == 1
