"""What the engines and the checks need to know of a language."""

from collections.abc import Mapping

from snipbench.pipeline.params import Language

PIVOT = "en"

_COMMON = {
    "ar": ("Arabic", "ara", "arabic"),
    "ca": ("Catalan", "cat", "latin"),
    "de": ("German", "deu", "latin"),
    "en": ("English", "eng", "latin"),
    "es": ("Spanish", "spa", "latin"),
    "fr": ("French", "fra", "latin"),
    "hi": ("Hindi", "hin", "devanagari"),
    "it": ("Italian", "ita", "latin"),
    "ja": ("Japanese", "jpn", "hiragana katakana cjk"),
    "ko": ("Korean", "kor", "hangul cjk"),
    "nl": ("Dutch", "nld", "latin"),
    "pl": ("Polish", "pol", "latin"),
    "pt": ("Portuguese", "por", "latin"),
    "ro": ("Romanian", "ron", "latin"),
    "ru": ("Russian", "rus", "cyrillic"),
    "tr": ("Turkish", "tur", "latin"),
    "uk": ("Ukrainian", "ukr", "cyrillic"),
    "zh": ("Chinese", "zho", "cjk"),
}


class Languages:
    """The common languages, and those of `translate.other_languages`."""

    def __init__(self, others: Mapping[str, Language]):
        self._known = {
            code: Language(name=name, apertium=apertium, scripts=scripts.split())
            for code, (name, apertium, scripts) in _COMMON.items()
        } | dict(others)

    def __getitem__(self, code: str) -> Language:
        """`pt-BR` is taken as `pt`. An unknown language goes by its code, and its script is not checked."""
        return self._known.get(code) or self._known.get(code.partition("-")[0]) or Language(name=code)
