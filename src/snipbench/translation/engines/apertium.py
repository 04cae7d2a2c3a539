"""Apertium, a rule-based translator that runs as a program."""

import os
import subprocess
from collections.abc import Iterator
from functools import cached_property

from snipbench.errors import MachineError
from snipbench.translation.languages import Languages

_BATCH, _SECONDS = 500, 600


class Apertium:
    def __init__(self, languages: Languages):
        self._languages = languages

    def name(self, source: str, target: str) -> str | None:
        mode = self._mode(source, target)
        return mode and f"apertium {mode}"

    def translate(self, texts: list[str], source: str, target: str) -> Iterator[str]:
        for start in range(0, len(texts), _BATCH):
            yield from self._batch(texts[start : start + _BATCH], self._mode(source, target) or "")

    def _batch(self, texts: list[str], mode: str) -> list[str]:
        # Words move across a single line break, but a blank line ends a sentence.
        output = _run("-u", mode, text="\n\n".join(texts) + "\n").removesuffix("\n")
        if len(texts) == 1:
            return [output]
        if len(translations := output.split("\n\n")) == len(texts):
            return translations
        half = len(texts) // 2
        return self._batch(texts[:half], mode) + self._batch(texts[half:], mode)

    def _mode(self, source: str, target: str) -> str | None:
        """Older language packs go by two-letter codes."""
        names = f"{self._languages[source].apertium}-{self._languages[target].apertium}", f"{source}-{target}"
        return next((name for name in names if name in self._modes), None)

    @cached_property
    def _modes(self) -> list[str]:
        return _run("-l").split()


def _run(*arguments: str, text: str = "") -> str:
    command = ["apertium", *arguments]
    try:
        done = subprocess.run(
            command,
            input=text,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"LC_ALL": "C.UTF-8"},
            timeout=_SECONDS,
        )
    except FileNotFoundError:
        raise MachineError(
            "Apertium is not installed. On Debian: apt install apertium apertium-eng-spa"
        ) from None
    except subprocess.TimeoutExpired:
        raise MachineError(f"`{' '.join(command)}` did not end in {_SECONDS} s.") from None
    if done.returncode:
        raise MachineError(f"`{' '.join(command)}` failed: {(done.stderr or done.stdout).strip()[:200]}")
    return done.stdout
