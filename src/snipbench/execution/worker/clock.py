"""A stopped clock, for cases that say what time it is."""

from __future__ import annotations

import datetime
import time
from typing import Any

_real = datetime.datetime
_now = 0.0


class _AnyDatetime(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, _real)


class _Stopped(_real, metaclass=_AnyDatetime):
    @classmethod
    def now(cls, tz: Any = None) -> _Stopped:
        return cls.fromtimestamp(_now, tz)

    @classmethod
    def utcnow(cls) -> _Stopped:
        return cls.now(datetime.timezone.utc).replace(tzinfo=None)  # noqa: UP017


def stop() -> None:
    """Call it before the code under test is imported, since that may bind these names."""
    if datetime.datetime is not _real:
        return
    localtime, gmtime, strftime, asctime = time.localtime, time.gmtime, time.strftime, time.asctime
    replacements = {
        "time": lambda: _now,
        "time_ns": lambda: int(_now) * 10**9,
        "localtime": lambda seconds=None: localtime(_now if seconds is None else seconds),
        "gmtime": lambda seconds=None: gmtime(_now if seconds is None else seconds),
        "strftime": lambda format, moment=None: strftime(format, moment or localtime(_now)),
        "asctime": lambda moment=None: asctime(moment or localtime(_now)),
        "ctime": lambda seconds=None: asctime(time.localtime(seconds)),
    }
    vars(time).update(replacements)
    _Stopped.__name__ = _Stopped.__qualname__ = "datetime"
    vars(datetime)["datetime"] = _Stopped


def set_to(moment: str) -> None:
    """`moment` is an ISO time in UTC."""
    global _now
    _now = _real.fromisoformat(moment + "+00:00").timestamp()
