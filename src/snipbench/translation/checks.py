"""What makes a translation unfit for a release, whoever wrote it."""

import unicodedata

from snipbench.records.intents import backticked


def fault(intent: str, translation: str) -> str | None:
    """Why `translation` cannot stand for `intent`, or None if it can."""
    if lost := backticked(intent) - backticked(translation):
        return "it loses " + ", ".join(f"`{name}`" for name in sorted(lost))
    if _letters(translation) == _letters(intent):
        return "it copies the intent"
    return None


def _letters(text: str) -> str:
    """A copy is still a copy in another case, width, spacing or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))
