"""System calls that Python does not wrap."""

from __future__ import annotations

import ctypes
import errno
import os
import signal

from snipbench.execution.worker.syscalls import NUMBERS

_libc = ctypes.CDLL(None, use_errno=True)
_libc.syscall.restype = ctypes.c_long
_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 1, 36, 38
_CAPABILITY_VERSION_3 = 0x20080522


def call(name: str, *args: object) -> int:
    """Calls a C library function, and raises OSError if it fails."""
    result: int = getattr(_libc, name)(*(ctypes.c_long(a) if isinstance(a, int) else a for a in args))
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{name}: {os.strerror(number)}")
    return result


def system_call(name: str, *args: object) -> int:
    if name not in NUMBERS:
        raise OSError(errno.ENOSYS, f"{name}: unknown on {os.uname().machine}")
    try:
        return call("syscall", NUMBERS[name], *args)
    except OSError as error:
        raise OSError(error.errno, f"{name}: {os.strerror(error.errno or 0)}") from None


def die_with_parent() -> None:
    call("prctl", _PR_SET_PDEATHSIG, int(signal.SIGKILL), 0, 0, 0)


def adopt_orphans() -> None:
    call("prctl", _PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def forbid_new_privileges() -> None:
    call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)


def drop_capabilities() -> None:
    """With no new privileges, not even root gets them back by starting a program."""
    call("capset", _CAPABILITY_VERSION_3.to_bytes(8, "little"), bytes(24))
