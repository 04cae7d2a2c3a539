"""What an intent says about a snippet's variables and its result."""

import re

_QUOTED = re.compile(r"`([^`]+)`|['\"‘“«「]([^\W\d]\w*)['\"’”»」]")
_STRING = re.compile(r"'[^']*'|\"[^\"]*\"")
_IDENTIFIER = re.compile(r"(?<![\w.])[^\W\d]\w*")
_LATIN_WORD = re.compile(r"(?<![\w'’])[A-Za-z_]\w*", re.ASCII)
# No word of English or Spanish looks like these, so they are names even without quotes.
_CODE_WORD = re.compile(r".*[_\d].*|[a-z]+[A-Z].*|[b-df-np-tv-xzB-HJ-Z]|df")
_PRINTING = re.compile(
    r"\b(?:p?print|show|display|echo|stdout|console|terminal|imprim|impresi|mostr|muestr|pantalla|consola"
    r"|visualiz|выв[ео]д|вывест|(?:на|рас)?печат|показ|покаж|отобра[зж]|экран|консол)"
    r"|^output\b|standard output|表示|出力|印字|プリント",
    re.IGNORECASE,
)
_REMOVING = re.compile(
    r"\b(?:remov|delet|drop|discard|eras|elimin|borr|quit|suprim|удал|убра|убер)|削除|取り除|除去|消",
    re.IGNORECASE,
)


class Intent:
    def __init__(self, text: str):
        self._quoted: dict[str, int] = {}
        for span in _QUOTED.finditer(text):
            for word in _IDENTIFIER.findall(_STRING.sub("", span[1] or span[2])):
                self._quoted.setdefault(word, span.start())
        prose = _QUOTED.sub(lambda span: " " * len(span[0]), text)
        words = [word for word in _LATIN_WORD.finditer(prose) if _CODE_WORD.fullmatch(word[0])]
        self._positions = {word[0]: word.start() for word in reversed(words)} | self._quoted
        self.asks_to_print = bool(_PRINTING.search(prose))
        self.asks_to_remove = bool(_REMOVING.search(prose))

    def quotes(self, name: str) -> bool:
        return name in self._quoted

    def names(self, name: str) -> bool:
        return name in self._positions

    def ordered(self, names: list[str]) -> list[str]:
        """Those that it names, in its order, then the rest in theirs."""
        return sorted(names, key=lambda name: self._positions.get(name, float("inf")))
