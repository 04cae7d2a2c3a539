"""Calls the Stack Exchange API within its rules: spacing, backoff, throttling and the daily quota."""

import json
import os
import re
import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote_plus

import requests

from snipbench.errors import SnipbenchError
from snipbench.pipeline.progress import console

URL_VARIABLE = "SNIPBENCH_API_URL"
KEY_VARIABLE = "STACKEXCHANGE_KEY"

_URL = "https://api.stackexchange.com/2.3"
_TIMEOUT_SECONDS = 60
_SPACING_SECONDS = 0.1
_RETRY_SECONDS = (1, 2, 4, 8)
_LONGEST_WAIT_SECONDS = 600
_LAST_PAGE_WITHOUT_KEY = 25
_REPLY_LIMIT = 8 << 20
_THROTTLED = 502
_PASSING_ERRORS = (500, _THROTTLED, 503)


class Stopped(SnipbenchError):
    """The API gives no more for now."""


@dataclass(frozen=True)
class _Fault:
    """One that may pass."""

    cause: str
    wait: float = 0


class Client:
    def __init__(self, session: requests.Session):
        self._session = session
        self._url = (os.environ.get(URL_VARIABLE) or _URL).rstrip("/")
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        self._not_before = 0.0
        self._quota_spent = False

    def get(self, path: str, parameters: dict[str, Any]) -> str:
        """The reply's text, which is JSON with a list of `items`."""
        if parameters["page"] > _LAST_PAGE_WITHOUT_KEY and not self._key:
            raise Stopped(
                f"without a key, the API refuses pages after the {_LAST_PAGE_WITHOUT_KEY}th. "
                f"Set {KEY_VARIABLE}, or lower `max_questions`."
            )
        for pause in (*_RETRY_SECONDS, 0):
            if self._quota_spent:
                raise self._no_quota("")
            self.wait()
            reply = self._attempt(path, parameters)
            if isinstance(reply, str):
                return reply
            self._hold(max(pause, reply.wait))
            cause = reply.cause
        raise Stopped(f"the API failed {len(_RETRY_SECONDS) + 1} times ({cause}). Check the network.")

    def wait(self) -> None:
        """Until the next call is allowed."""
        seconds = self._not_before - time.monotonic()
        if seconds > _LONGEST_WAIT_SECONDS:
            raise Stopped(f"the API asks for a pause of {seconds:.0f} seconds.")
        if seconds > 3:
            console.print(f"waiting {seconds:.0f} s for the API")
        time.sleep(max(seconds, 0))

    def _hold(self, seconds: float) -> None:
        self._not_before = max(self._not_before, time.monotonic() + seconds)

    def _attempt(self, path: str, parameters: dict[str, Any]) -> str | _Fault:
        try:
            status, content = self._download(path, parameters)
        except requests.RequestException as error:
            # Its message would hold the address, and so the key.
            return _Fault(type(error).__name__)
        finally:
            self._hold(_SPACING_SECONDS)
        try:
            text = content.decode("utf-8-sig")
            data = json.loads(text)
        except (ValueError, RecursionError):
            data = None
        if isinstance(data, dict):
            if isinstance(backoff := data.get("backoff"), int | float):
                self._hold(backoff + _SPACING_SECONDS)
            if "error_id" in data:
                return self._error(data)
            if status == 200 and isinstance(data.get("items"), list):
                self._quota_spent = data.get("quota_remaining") == 0
                return text
        return _Fault(f"HTTP {status}, with no API reply in it")

    def _download(self, path: str, parameters: dict[str, Any]) -> tuple[int, bytes]:
        with self._session.get(
            f"{self._url}/{path}",
            params=parameters | ({"key": self._key} if self._key else {}),
            timeout=_TIMEOUT_SECONDS,
            stream=True,
            allow_redirects=False,
        ) as reply:
            content = bytearray()
            for chunk in reply.iter_content(1 << 16):
                content += chunk
                if len(content) > _REPLY_LIMIT:
                    raise Stopped(f"a reply passes the limit of {_REPLY_LIMIT >> 20} MiB.")
            return reply.status_code, bytes(content)

    def _error(self, data: dict[str, Any]) -> _Fault:
        cause = f"error {data['error_id']}, {data.get('error_name')}: {data.get('error_message')}"
        if self._key:
            cause = cause.replace(self._key, "<key>").replace(quote_plus(self._key), "<key>")
        cause = cause[:300]
        if data["error_id"] not in _PASSING_ERRORS:
            raise Stopped(f"the API refused it ({cause}). Check the query and {KEY_VARIABLE}.")
        found = re.search(r"([0-9]{1,9}) seconds", cause) if data["error_id"] == _THROTTLED else None
        wait = int(found[1]) if found else 0
        if wait > _LONGEST_WAIT_SECONDS:
            raise self._no_quota(f" ({cause})")
        return _Fault(cause, wait)

    def _no_quota(self, detail: str) -> Stopped:
        more = "" if self._key else f" A key in {KEY_VARIABLE} raises it from 300 calls a day to 10,000."
        return Stopped(f"the API's daily quota is used up{detail}.{more}")
